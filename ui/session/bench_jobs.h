#pragma once

#include "engine/bench/check.h"
#include "engine/bench/measurement.h"
#include "engine/core/progress.h"
#include "storage/project/records.h"

#include <map>

// What the window and the command line ask of the bench.
namespace weedscope::ui {

inline constexpr int largestBatch = 4096;
inline constexpr int mostRepeats = 100;
inline constexpr double longestSeconds = 3600;

struct BenchRequest {
    std::vector<std::string> engines;
    std::vector<std::string> models;
    std::vector<int> batches = {1, 4, 8, 16, 32};
    /// For the engines that use threads. None is every core.
    std::vector<int> threads = {};
    /// For each result, shared among its repeats.
    double seconds = 2;
    int repeats = 5;
    /// The photos for accuracy and for the time of each stage: a CSV or class folders, or empty.
    std::filesystem::path labels = {};
    std::filesystem::path images = {};
    /// Empty for the one that covers each device.
    std::string meter = {};
    /// Where the results are stored; empty for nowhere.
    std::filesystem::path project = {};
    EngineOptions options = {};
    /// As in RunChoice, for the models that have one.
    std::map<std::string, std::string> normalisations = {};
};

struct BenchListener {
    /// It is in the project already.
    std::function<void(const Measurement&)> measured;
    /// The rest goes on.
    std::function<void(const std::string& engine, const std::string& model, const std::string& reason)> failed;
    std::function<void(const Failure&)> photoFailed;
};

struct CheckRequest {
    std::string engine;
    std::string model;
    /// Photos and folders. Made-up pictures are used without any.
    Paths paths = {};
    EngineOptions options = {};
    std::string normalisation = {};
};

struct Checked {
    Check check;
    std::vector<Failure> failures;
};

/// Both are called off the GUI thread, and throw if nothing can be done.
struct BenchJobs {
    std::function<void(const BenchRequest&, const BenchListener&, const Progress&)> bench;
    std::function<Checked(const CheckRequest&, const Progress&)> check;
};

} // namespace weedscope::ui
