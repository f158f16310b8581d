#pragma once

#include "engine/bench/measurement.h"

namespace weedscope {

inline constexpr const char* publishedSource =
    "C. Lammie, A. Olsen, T. Carrick and M. Rahimi Azghadi, IEEE Access 7, 2019, on pictures of 32 pixels. Its GPU "
    "watts are nvidia-smi's, its FPGA watts are the design tool's estimate, and its accuracies are the best of 200 "
    "epochs on the DeepWeeds test split";

/// The time within which that paper's robot needs an answer.
inline constexpr double robotBudgetMs = 100;

/// Its table of time and power, all of the origin Published.
Measurements publishedMeasurements();

} // namespace weedscope
