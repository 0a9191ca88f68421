#pragma once

#include "agents/databases/catalog_table.h"
#include "agents/kit/pass.h"

namespace steward {

// Turns what the database's counters have gained since the last pass into accesses, and says for which of its tables
// no read can have been missed. A table whose counts were lost is assumed to have been read. The first pass only notes
// the counters. `database.counting` must be set.
void report_reads(Pass& pass, const std::string& ns, const CatalogDatabase& database);

}  // namespace steward
