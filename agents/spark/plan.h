#pragma once

#include "agents/spark/datasets.h"

namespace steward::spark {

// One operator of a physical plan. Spark logs it only as the text that it shows to people.
struct PlanNode {
  std::string_view name;
  std::string_view text;
  std::string_view location;  // Of a file scan; longer than in the text.
};

// What a plan, or one end of a streaming query, does to data.
struct Effects {
  std::set<Dataset> reads;
  std::optional<Dataset> target;
  bool creates_target = false;
  bool is_wrapper = false;    // A command whose work shows in the executions that it starts.
  bool reads_unseen = false;  // Rows come from an RDD, whose own sources the plan does not show.
  // Those whose datasets the log does not name, in words.
  std::set<std::string> unresolved_reads;
  std::set<std::string> unresolved_writes;

  std::optional<Ref> dropped;
  std::optional<Rename> renamed;
};

// Adds what the node reads. A micro-batch lists the new files of its source, and those are left out.
void read_scan(const Naming& naming, const PlanNode& node, bool is_micro_batch, Effects& effects);

// Adds what the node writes, drops or renames. `description` is that of the whole plan.
void read_command(const Naming& naming, const PlanNode& node, std::string_view description, Effects& effects);

// What a plan's description says is read, for a command whose query appears nowhere else.
Effects described_reads(const Naming& naming, std::string_view description);

// Spark 2 shows the scans behind a cached table only in the description.
void read_described_scans(const Naming& naming, std::string_view description, Effects& effects);

// By what a streaming query's progress says of them.
void read_stream_source(const Naming& naming, std::string_view description, std::string_view offsets, Effects& effects);
void read_stream_sink(const Naming& naming, std::string_view description, Effects& effects);

}  // namespace steward::spark
