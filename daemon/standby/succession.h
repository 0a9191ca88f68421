#pragma once

#include <optional>

#include "actions/journal.h"

// What daemons that stand by for each other write to their topic, and what follows from it. Each reads the same records
// in the same order, and so comes to the same answers with no help from a clock.
namespace steward {

struct Utterance {
  enum class Kind : std::uint8_t { claim, beat, resign, look, step, halt, resume };

  Kind kind = Kind::look;
  std::string from;        // A daemon's name, and after a # what tells its state from a namesake's.
  std::string nonce;       // By which its sender knows it again.
  std::int64_t term = -1;  // The offset of the claim under which the sender acts.
  std::string text;        // A halt's reason, or a claim's Succession::origin.
  Step step;
};

std::string to_record(const Utterance& utterance);
Utterance parse_utterance(std::string_view record);  // Throws Error.

enum class Verdict : std::uint8_t {
  taken,
  fenced,   // Its sender does not act, or no longer.
  too_late  // The journal would not have it; see Journal::record.
};

struct Succession {
  std::int64_t next_offset = 0;
  std::int64_t term = -1;  // The latest claim wins, so one who begins in mid-log soon agrees with the others.
  std::string actor;       // Who made it.
  bool has_resigned = true;
  std::optional<std::string> halt;

  // These are of this daemon alone.
  std::string origin;        // The store's id, if it held anything before it joined: the topics do not have that.
  std::string known_origin;  // Another's, of which the operator was told.
  bool has_halt_file = false;

  // Takes the record at `next_offset`. Taking some again, after a crash, does no harm.
  Verdict take(const Utterance& utterance, Journal& journal);
};

// Keeps a Succession in the state folder. For one thread at a time.
class SuccessionFile {
 public:
  explicit SuccessionFile(const Path& file);

  std::optional<Succession> load();
  void save(const Succession& succession);

 private:
  Database database_;
};

}  // namespace steward
