#include "agents/databases/read_counts.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/kit/lasting_key.h"
#include "base/json.h"

namespace steward {
namespace {

// Enough for a table to be hot by the default thresholds, whether passes are minutes or a day apart.
constexpr std::uint64_t kAccessesInAPass = 5;
constexpr std::uint64_t kAccessesInADay = 40;

using Counters = std::map<std::string, std::uint64_t>;

struct Gain {
  std::uint64_t reads = 0;
  bool was_reset = false;
  bool lost_counter = false;  // It went with a table, a partition or an index, and took its last reads along.
};

Gain gain_of(const Counters& before, const Counters& now) {
  Gain gain;
  for (const auto& [id, count] : now) {
    const auto earlier = before.find(id);
    const std::uint64_t base = earlier == before.end() ? 0 : earlier->second;
    gain.was_reset |= count < base;
    gain.reads += count < base ? count : count - base;
  }
  gain.lost_counter = std::ranges::any_of(before, [&](const auto& each) { return !now.contains(each.first); });
  return gain;
}

std::string glob_escaped(std::string_view text) {
  std::string glob;
  for (const char letter : text) {
    if (std::string_view("*?[]\\").find(letter) != std::string_view::npos) glob += '\\';
    glob += letter;
  }
  return glob;
}

// How many leading bytes the name shares with the nearest of the others.
std::size_t shared_length(const std::string& name, const std::set<std::string>& others) {
  const auto shared = [&](const std::string& other) {
    return static_cast<std::size_t>(std::ranges::mismatch(name, other).in1 - name.begin());
  };
  const auto next = others.lower_bound(name);
  return std::max(next == others.end() ? 0 : shared(*next), next == others.begin() ? 0 : shared(*std::prev(next)));
}

// A few globs that match all of `names` and none of `others`, since a watch has no exceptions.
std::set<std::string> globs_for(const std::string& prefix, const std::vector<std::string>& names,
                                const std::set<std::string>& others) {
  if (others.empty()) return {glob_escaped(prefix) + '*'};
  std::set<std::string> globs;
  std::map<std::string, std::set<char>> letters_after;
  for (const std::string& name : names) {
    const std::size_t shared = shared_length(name, others);
    const auto next = static_cast<unsigned char>(shared < name.size() ? name[shared] : 0);
    if (next < 0x80 && (std::isalnum(next) != 0 || next == '_')) {
      letters_after[name.substr(0, shared)].insert(name[shared]);
    } else if (!others.contains(name)) {
      globs.insert(glob_escaped(name));
    }
  }
  for (const auto& [start, letters] : letters_after)
    globs.insert(fmt::format("{}[{}]*", glob_escaped(start), fmt::join(letters, "")));
  return globs;
}

class ReadReporter {
 public:
  ReadReporter(Pass& pass, const std::string& ns, const CatalogDatabase& database)
      : pass_(pass),
        ns_(ns),
        database_(database),
        counting_(database.counting.value()),
        key_(lasting_key("reads/" + database.name)),
        before_(parse_json(pass.bookmark(key_).value_or("{}"))),
        is_same_epoch_(!before_.empty() && before_.at("epoch") == counting_.epoch),
        sent_today_(!before_.empty() && before_.at("day") == day_of(pass.now()) ? before_.at("sent") : Json::object()) {
  }

  void report() {
    const std::vector<Gain> gains = find_gains();
    const bool was_reset = !before_.empty() && (!is_same_epoch_ || std::ranges::any_of(gains, &Gain::was_reset));
    const bool was_counted = before_.value("counted", false);
    const bool all_may_be_lost = was_reset || !counting_.doubt.empty();
    std::vector<std::string> watched;
    std::set<std::string> unwatched = database_.unlisted;
    for (std::size_t index = 0; index < gains.size(); ++index) {
      const CatalogTable& table = database_.tables[index];
      const Gain& gain = gains[index];
      if (table.counts_every_read && !gain.lost_counter) {
        watched.push_back(table.name);
      } else {
        unwatched.insert(table.name);
      }
      if (!before_.empty()) send_reads(table, gain.reads);
      if (was_counted && table.counts_every_read && (all_may_be_lost || gain.lost_counter)) assume_read(table);
    }
    save();

    if (!counting_.doubt.empty()) {
      pass_.warn(fmt::format("{}: reads are not watched, since {}", database_.name, counting_.doubt));
    } else if (was_reset) {
      pass_.warn(fmt::format("{}: its read counts have started afresh, so {}", database_.name,
                             was_counted ? "each table is assumed to have been read" : "some reads may be missing"));
    } else if (was_counted) {
      for (const std::string& glob : globs_for(database_.name + '.', watched, unwatched))
        pass_.observes("reads", ns_, glob);
    }
  }

 private:
  std::vector<Gain> find_gains() const {
    std::vector<Gain> gains;
    gains.reserve(database_.tables.size());
    for (const CatalogTable& table : database_.tables) {
      const Counters earlier = is_same_epoch_ ? before_.at("counters").value(table.name, Counters()) : Counters();
      gains.push_back(gain_of(earlier, table.counters));
    }
    return gains;
  }

  std::uint64_t sent_today(const CatalogTable& table) const { return sent_today_.value(table.name, std::uint64_t{0}); }

  // The last pass's time is in its name, so that a pass which is repeated after a kill replaces its accesses.
  Command next_access(const CatalogTable& table, Time time, std::uint64_t count) {
    const std::uint64_t number = sent_today(table);
    sent_today_[table.name] = number + 1;
    // In the table's own namespace, an access would show that all reads there are being watched.
    Command access{.type = EntityType::access,
                   .id = {"counters:" + ns_, fmt::format("{}/{}/{}", table.name, before_.value("time", ""), number)},
                   .time = time};
    access.set_attr("table", ref_json({ns_, table.name}));
    access.set_attr("count", std::to_string(count));
    return access;
  }

  void send_reads(const CatalogTable& table, std::uint64_t reads) {
    const Time time = std::min(table.last_read.value_or(kForever), pass_.now());
    const std::uint64_t accesses = std::min({reads, kAccessesInAPass, kAccessesInADay - sent_today(table)});
    for (std::uint64_t index = 0; index < accesses; ++index)
      pass_.emit(next_access(table, time, index == 0 ? reads - (accesses - 1) : 1));
  }

  // A watch bridges a short gap, so a table whose only read fell in one would be judged cold. One access a day is
  // enough to prevent that, and too little to make it hot.
  void assume_read(const CatalogTable& table) {
    if (sent_today(table) > 0) return;
    Command access = next_access(table, pass_.now(), 0);
    access.set_attr("assumed", "true");
    pass_.emit(std::move(access));
  }

  void save() {
    Json counters = Json::object();
    for (const CatalogTable& table : database_.tables) {
      if (!counting_.is_since_last_pass && !table.counters.empty()) counters[table.name] = table.counters;
    }
    pass_.set_bookmark(key_, to_json_text({{"epoch", counting_.epoch},
                                           {"time", format_time(pass_.now())},
                                           {"day", day_of(pass_.now())},
                                           {"counted", counting_.doubt.empty()},
                                           {"counters", std::move(counters)},
                                           {"sent", sent_today_}}));
  }

  Pass& pass_;
  const std::string& ns_;
  const CatalogDatabase& database_;
  const ReadCounting& counting_;
  const std::string key_;
  const Json before_;
  const bool is_same_epoch_;
  Json sent_today_;  // Accesses, by table.
};

}  // namespace

void report_reads(Pass& pass, const std::string& ns, const CatalogDatabase& database) {
  ReadReporter(pass, ns, database).report();
}

}  // namespace steward
