#include "storage/partition_compaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/error.h"
#include "base/text.h"
#include "base/threads.h"
#include "storage/checksums.h"
#include "storage/parquet_content.h"
#include "storage/spark_merge.h"
#include "storage/table_layout.h"

namespace steward {
namespace {

// A file to merge, with what must leave the folder along with it.
struct Source {
  DataFile file;
  std::vector<SwapFile> originals;
};

Source examine(const Path& folder, const DataFile& file) {
  constexpr std::size_t kLongestName = 255;
  Source source{file, {{file.name, digest_file(folder / file.name)}}};
  const std::string sidecar = sidecar_name(file.name);
  if (sidecar.size() <= kLongestName && status_of(folder / sidecar).value_or(FileStatus{}).is_file()) {
    source.originals.push_back({sidecar, digest_file(folder / sidecar)});
    check_against_sidecar(folder / file.name, folder / sidecar);
  }
  return source;
}

class PartitionCompaction {
 public:
  PartitionCompaction(const CompactionJob& job, const CompactionOptions& options, const PartitionPlan& plan,
                      const Disk& disk, FolderSwap& swap)
      : job_(job),
        options_(options),
        plan_(plan),
        disk_(disk),
        swap_(swap),
        folder_(plan.name == "." ? job.table : job.table / plan.name) {}

  CompactionReport run() {
    check_for_writers(list_folder(folder_));
    for (const MergeBatch& batch : plan_.batches) {
      if (options_.spark) {
        merge_by_spark(batch);
      } else {
        merge(batch);
      }
    }
    await_check();
    if (record_.merged.empty()) return report_;
    record_.folder = plan_.name;
    swap_.swap_in(record_, [this](const Listing& tree) { check_for_writers(tree); });
    report_.partitions = 1;
    return report_;
  }

 private:
  void check_for_writers(const Listing& tree) const {
    if (const std::string reason = managed_from_above_reason(folder_); !reason.empty()) throw Error(reason);
    for (Path above = folder_; above != job_.table;) {
      above = above.parent_path();
      for (const std::string& name : names_in(above)) {
        if (is_writer_marker(name)) throw Error(writer_reason(above / name));
      }
    }
    for (const auto& [name, status] : tree) {
      if (is_writer_marker(Path(name).filename().native())) throw Error(writer_reason(folder_ / name));
    }
    if (digest_files(tree) != plan_.files_digest) throw Error("a writer is changing " + folder_.string());
  }

  void leave_out(const std::string& problem) { report_.skipped.push_back(relative_to_table(job_, problem)); }

  std::vector<Source> examine_all(const MergeBatch& batch) {
    std::vector<Source> examined(batch.size());
    std::vector<std::string> problems(batch.size());
    share_out(batch.size(), kCompactionThreads, [&](std::size_t index) {
      try {
        examined[index] = examine(folder_, batch[index]);
      } catch (const Error& error) {
        if (error.kind() == Error::Kind::unavailable) throw;
        problems[index] = error.what();
      }
    });
    std::vector<Source> sources;
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (problems[index].empty()) {
        sources.push_back(std::move(examined[index]));
      } else {
        leave_out(problems[index]);
      }
    }
    return sources;
  }

  void merge(const MergeBatch& batch) {
    const std::vector<Source> sources = examine_all(batch);
    std::vector<Path> paths;
    paths.reserve(sources.size());
    for (const Source& source : sources) paths.push_back(folder_ / source.file.name);
    const Path output = swap_.merged_path(record_.merged.size());
    disk_.step("merge", output);
    const ParquetMerge result = merge_parquet(paths, output);
    for (const auto& [index, problem] : result.left_out) leave_out(problem);
    if (sources.size() - result.left_out.size() < 2) return;

    MergeBatch merged;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (result.left_out.contains(index)) continue;
      merged.push_back(sources[index].file);
      std::ranges::copy(sources[index].originals, std::back_inserter(record_.originals));
    }
    count_batch(plan_.name, merged, report_);
    seal(output, merged);
    await_check();
    check_ = std::async(std::launch::async, [output, expected = result.content] {
      if (read_content(output) != expected) throw Error("the merged file does not read back as its sources do");
    });
    report_.rows += result.content.rows;
  }

  void await_check() {
    if (check_.valid()) check_.get();
  }

  void merge_by_spark(const MergeBatch& batch) {
    const std::vector<Source> sources = examine_all(batch);
    if (sources.size() < batch.size()) return;
    const Path work = swap_.merged_path(record_.merged.size()).string() + "-spark";
    const std::vector<Path> outputs = merged_by_spark(folder_, batch, work, options_, disk_);
    count_batch(plan_.name, batch, report_);
    for (const Source& source : sources) {
      std::ranges::copy(source.originals, std::back_inserter(record_.originals));
      report_.rows += source.file.rows;
    }
    for (const Path& written : outputs) {
      const Path output = swap_.merged_path(record_.merged.size());
      disk_.move(written, output);
      seal(output, batch);
    }
    disk_.remove_tree(work);
  }

  void seal(const Path& output, const MergeBatch& merged) {
    // The rows are no newer for being merged, and the table must not look freshly written.
    const Time newest = std::ranges::max(merged, {}, &DataFile::modified).modified;
    disk_.copy_access(folder_ / merged.front().name, output);
    disk_.set_modified(output, std::chrono::nanoseconds{newest.time_since_epoch()}.count());
    disk_.sync(output);
    ++report_.files_after;
    report_.bytes_after += status_of(output).value_or(FileStatus{}).bytes;
    const std::uint64_t unique = digest(fmt::format("{} {} {}", job_.id, report_.fingerprint, record_.merged.size()));
    record_.merged.push_back({merged_name(merged.front().name, unique), digest_file(output)});
  }

  const CompactionJob& job_;
  const CompactionOptions& options_;
  const PartitionPlan& plan_;
  const Disk& disk_;
  FolderSwap& swap_;
  Path folder_;
  SwapRecord record_;
  CompactionReport report_;
  std::future<void> check_;  // One merged file is read back while the next is written.
};

}  // namespace

CompactionReport compact_partition(const CompactionJob& job, const CompactionOptions& options,
                                   const PartitionPlan& plan, const Disk& disk, FolderSwap& swap) {
  return PartitionCompaction(job, options, plan, disk, swap).run();
}

void count_batch(const std::string& partition, const MergeBatch& batch, CompactionReport& report) {
  for (const DataFile& file : batch) {
    ++report.files_before;
    report.bytes_before += file.bytes;
    report.fingerprint +=
        digest(fmt::format("{}/{}/{}/{}", partition, file.name, file.bytes, to_micros(file.modified)));
  }
}

}  // namespace steward
