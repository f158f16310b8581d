#pragma once

#include "storage/export/table.h"
#include "storage/survey/summary.h"
#include "storage/survey/treatment.h"

// The tables that are exported. Each refers to its arguments, which must outlive it.
namespace weedscope {

/// "review" or "model".
const char* labelSourceOf(const Record& record);

/// The species' name, or unsureLabel, so that nobody who counts labels takes a guess for a weed.
std::string labelOf(const Survey& survey, const Record& record);

/// A row for each photo or tile.
Table recordTable(const Survey& survey, const Records& records);

/// A row for each species.
Table speciesTable(const Survey& survey, const Summary& summary);

/// A rectangle for each stretch of a row of cells in one state, without those outside the field.
Table treatmentTable(const Treatment& treatment);

} // namespace weedscope
