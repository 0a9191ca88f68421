#pragma once

#include "models/tables/lifecycle.h"

namespace steward {

// SQL may spell a table in another case, without its schema, with a wildcard or in another namespace. Its reads then go
// to a name of which nothing else is known. This makes each cold table that such a name could mean unknown.
void doubt_other_spellings(const Snapshot& snapshot, std::vector<Verdict>& verdicts);

// Two agents may know the same files under two names. They are cold only if they are so under every name.
void share_verdicts_by_location(const Snapshot& snapshot, std::vector<Verdict>& verdicts);

}  // namespace steward
