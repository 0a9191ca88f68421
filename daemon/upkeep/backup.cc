#include "daemon/upkeep/backup.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <array>
#include <set>

#include "base/error.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/sqlite_copy.h"
#include "daemon/governor.h"
#include "daemon/state_lock.h"
#include "daemon/upkeep/integrity.h"
#include "daemon/version.h"
#include "engine/inventory.h"

namespace steward {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kContents = "backup.json";
constexpr std::string_view kUnfinished = "restoring";
constexpr int kFormat = 1;

std::string sha256_of(const Path& file) {
  tell_progress("hashing " + file.string());
  const FileDescriptor input = open_file(file, O_RDONLY);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), EVP_sha256());
  std::array<char, 65536> piece{};
  while (const ssize_t count = ::read(input.get(), piece.data(), piece.size())) {
    if (count < 0) throw_errno("cannot read " + file.string());
    EVP_DigestUpdate(context.get(), piece.data(), static_cast<std::size_t>(count));
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  EVP_DigestFinal(context.get(), hash.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

void copy_between(const Path& from, const Path& to, const Path& name) {
  make_folders((to / name).parent_path());
  tell_progress("copying " + name.string());
  fs::copy_file(from / name, to / name);
}

// Makes the files durable, with the folders that name them.
BackupSize sync_files(const Path& folder, const std::vector<Path>& names) {
  BackupSize size{names.size()};
  std::set<Path> all{folder, fs::absolute(folder / "..")};
  for (const Path& name : names) {
    size.bytes += fs::file_size(folder / name);
    for (Path each = name; !each.empty(); each = each.parent_path()) all.insert(folder / each);
  }
  std::ranges::for_each(all, sync_path);
  return size;
}

void refuse_if_damaged(const std::vector<std::string>& damage, std::string_view what) {
  if (!damage.empty()) throw Error(fmt::format("{}: {}", what, damage.front()));
}

// All are frozen before any is copied, so that they show nearly the same moment.
std::vector<Path> copy_databases(const Path& state, const Path& folder) {
  std::vector<Path> names = databases_in(state);
  std::vector<FrozenDatabase> frozen;
  frozen.reserve(names.size());
  for (const Path& name : names) frozen.emplace_back(state / name);
  for (std::size_t at = 0; at < names.size(); ++at) {
    make_folders((folder / names[at]).parent_path());
    tell_progress("copying " + names[at].string());
    frozen[at].copy_to(folder / names[at]);
  }
  return names;
}

// By their names, with their hashes.
std::map<Path, std::string> contents_of(const Path& folder) {
  const Path file = folder / kContents;
  if (!fs::exists(file)) throw Error(fmt::format("{} is no finished backup: it has no {}", folder.string(), kContents));
  const Json contents = Json::parse(read_file(file), nullptr, false);
  if (contents.is_object() && contents.value("format", Json()) > kFormat) {
    throw Error(file.string() + " has a newer format; use a newer steward");
  }
  const Json files = contents.is_object() ? contents.value("files", Json()) : Json();
  if (!files.is_object()) throw Error(file.string() + " is damaged");
  std::map<Path, std::string> hashes;
  for (const auto& [text, hash] : files.items()) {
    const Path name(text);
    if (!hash.is_string() || name.is_absolute() || std::ranges::count(name, "..") > 0) {
      throw Error(file.string() + " is damaged");
    }
    hashes[name] = hash.get<std::string>();
  }
  return hashes;
}

std::vector<std::string> differences(const Path& folder, const std::map<Path, std::string>& hashes) {
  std::vector<std::string> damage;
  for (const auto& [name, hash] : hashes) {
    const Path file = folder / name;
    if (!fs::exists(file)) {
      damage.push_back(fmt::format("{} is missing", file.string()));
    } else if (sha256_of(file) != hash) {
      damage.push_back(fmt::format("{} has changed since the backup", file.string()));
    }
  }
  return damage;
}

StateLock lock_empty_state(const Path& state) {
  std::optional<StateLock> lock = StateLock::try_acquire(state);
  if (!lock) throw Error(state.string() + " is in use; stop the daemon, and move that state away");
  fs::remove_all(state / kUnfinished);
  for (const auto& entry : fs::directory_iterator(state)) {
    const Path name = entry.path().filename();
    if (name != "lock" && name != "lost+found") throw Error(state.string() + " is not empty; move that state away");
  }
  return std::move(*lock);
}

}  // namespace

BackupSize back_up(const Path& state, const Path& folder) {
  if (!fs::exists(state / "lineage.db")) throw Error(state.string() + " holds no state");
  if (fs::exists(folder) && !fs::is_empty(folder)) throw Error(folder.string() + " is not empty; name a new folder");
  make_folders(folder);
  fs::permissions(folder, fs::perms::owner_all);
  std::vector<Path> names = copy_databases(state, folder);
  // A file that is replaced meanwhile stays for an hour.
  for (const engine::NeededFile& needed : engine::needed_files(folder / kWarehouseFolder)) {
    if (needed.path.is_relative()) copy_between(state, folder, names.emplace_back(kWarehouseFolder / needed.path));
  }
  refuse_if_damaged(damage_in(folder), "the backup is not sound");
  Json contents{{"format", kFormat}, {"steward", version()}, {"time", format_time(system_now())}};
  for (const Path& name : names) contents["files"][name.string()] = sha256_of(folder / name);
  const BackupSize size = sync_files(folder, names);
  write_file(folder / kContents, to_json_text(contents) + '\n');
  return size;
}

std::vector<std::string> damage_in_backup(const Path& folder) {
  std::vector<std::string> damage = differences(folder, contents_of(folder));
  return damage.empty() ? damage_in(folder) : damage;
}

BackupSize restore(const Path& folder, const Path& state) {
  const std::map<Path, std::string> hashes = contents_of(folder);
  refuse_if_damaged(differences(folder, hashes), "nothing was restored");
  const StateLock lock = lock_empty_state(state);
  const Path unfinished = state / kUnfinished;
  std::vector<Path> names;
  std::set<Path> tops;
  for (const auto& each : hashes) {
    copy_between(folder, unfinished, names.emplace_back(each.first));
    tops.insert(*each.first.begin());
  }
  refuse_if_damaged(differences(unfinished, hashes), "the copy is not sound");
  const BackupSize size = sync_files(unfinished, names);
  write_file(halt_file(state), "restored from a backup, which knows nothing of later actions\n");
  for (const Path& top : tops) fs::rename(unfinished / top, state / top);
  fs::remove(unfinished);
  sync_path(state);
  return size;
}

}  // namespace steward
