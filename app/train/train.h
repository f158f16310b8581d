#pragma once

#include "app/console/table.h"
#include "engine/training/trainer.h"

namespace weedscope {

struct TrainOptions {
    std::string data;
    std::string images;
    std::string strangers;
    std::string out;
    std::string checkpoint;
    std::string credit;
    std::string architecture;
    std::string from;
    std::string teacher;
    std::string compare;
    std::string preprocessing;
    /// 0 for the architecture's own, as is `epochs`.
    int side = 0;
    int epochs = 0;
    double validationShare = 0.1;
    std::string split = "moments";
    std::string device = "auto";
    double memoryGibibytes = 4;
    std::uint32_t seed = 1;
    int threads = 0;
    console::Format format = console::Format::Table;
    bool printsProgress = false;
};

/// Prints a line for each epoch, writes the model, and returns the exit code.
int train(const TrainOptions& options);

} // namespace weedscope
