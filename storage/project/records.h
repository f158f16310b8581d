#pragma once

#include "engine/engines/engine_options.h"
#include "engine/imaging/photo.h"
#include "engine/model/prediction.h"

namespace weedscope {

using PhotoId = std::int64_t;
using RunId = std::int64_t;
using Paths = std::vector<std::filesystem::path>;

struct RunChoice {
    /// A bundled model's name, or a file.
    std::string model;
    std::string engine;
    /// 0 for whole photos.
    int tileSide = 0;
    EngineOptions options = {};
    /// The settings of the finder that cuts photos into plants, as text; empty for whole photos and tiles.
    std::string finder = {};
    /// How pixels are scaled for a model from elsewhere, as the user stated it; empty to follow the file.
    std::string normalisation = {};

    bool operator==(const RunChoice&) const = default;
};

/// One use of a model on an engine: all that is needed to read its scores, and to continue it.
struct Run {
    RunChoice choice;
    std::string modelName;
    std::string modelHash;
    std::vector<std::string> classes;
    Calibration calibration;
    std::string engineName;

    bool operator==(const Run&) const = default;
};

struct StoredRun {
    RunId id = 0;
    Run run;
    /// In UTC.
    std::string started;
    bool finished = false;
    /// Whether it leaves out the photos that the project had already.
    bool onlyNew = false;
    std::int64_t photos = 0;
};

/// What a model said of a whole photo or of a tile.
struct Answer {
    Box box;
    std::vector<std::int32_t> scores;
    Prediction prediction;
};

struct Result {
    std::filesystem::path file;
    PhotoFacts facts;
    std::vector<Answer> answers;
};

struct Outcomes {
    std::vector<Result> results;
    std::vector<Failure> failures;
    /// The photos of a project that storing these has changed.
    std::vector<PhotoId> stored = {};

    [[nodiscard]] std::size_t size() const { return results.size() + failures.size(); }
};

} // namespace weedscope
