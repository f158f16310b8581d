#pragma once

#include "storage/bench/comparison.h"
#include "storage/export/table.h"
#include "storage/project/project.h"

namespace weedscope {

/// A row for each measurement, with every figure beside its margin and origin. The comparison must outlive it.
Table benchTable(const Comparison& comparison);
/// A row for each layer of each measurement.
Table layerTable(const Comparison& comparison);
/// A row for each reading of the sensors.
Table readingTable(const Comparison& comparison);
/// A row for each timed batch, to be read in order. The project must outlive it too.
Table sampleTable(const Project& project, const Comparison& comparison);

/// A table for booktabs, across both columns of a paper.
std::string latexOf(const Comparison& comparison);

} // namespace weedscope
