#pragma once

#include "engine/metrics/estimate.h"
#include "engine/metrics/origin.h"
#include "engine/power/reading.h"

#include <string>
#include <vector>

namespace weedscope {

/// In seconds since 1970.
struct Period {
    double start = 0;
    double end = 0;

    bool operator==(const Period&) const = default;
};

struct Power {
    Origin origin = Origin::Unavailable;
    /// "chip", "board", "system" or "wall".
    std::string scope = {};
    std::string meter = {};
    /// Why it is unavailable, and the remedy.
    std::string reason = {};
    std::optional<Estimate> watts = {};
    std::optional<double> idleWatts = {};
    /// At idle and during the repeats.
    std::vector<Reading> readings = {};

    bool operator==(const Power&) const = default;
};

/// The way of one photo from its file to its scores.
enum Stage : std::uint8_t { Load, Decode, Resize, Transfer, Compute };
inline constexpr std::array stageNames = {"load", "decode", "resize", "transfer", "compute"};
using StageTimes = std::array<std::optional<double>, stageNames.size()>;

struct LayerTime {
    std::string name;
    double ms = 0;

    bool operator==(const LayerTime&) const = default;
};

/// One engine, model, batch size and number of threads. Times are of a batch, divided by its size.
struct Measurement {
    /// Random, so that it is the same in every project that it is merged into.
    std::string id;
    /// The number of its bench in the project, or 0.
    std::int64_t bench = 0;
    std::string machine;
    /// The processor, the operating system and weedscope's version.
    std::string system;
    std::string engine;
    std::string device;
    std::string driver;
    std::string model;
    std::string modelHash;
    std::int64_t multiplyAdds = 0;
    int batch = 0;
    /// 0 where they make no difference.
    int threads = 0;

    Origin timeOrigin = Origin::Measured;
    std::string timeScope = "device";
    std::int64_t samples = 0;
    /// The median.
    Estimate msPerImage;
    std::optional<Estimate> p99Ms;
    std::optional<Estimate> imagesPerSecond;
    /// Evenly spaced, from the fastest sample to the slowest.
    std::vector<double> quantilesMs;
    std::optional<double> cyclesPerImage;
    std::vector<LayerTime> layers;
    StageTimes stageMs;
    /// From the model's file to an engine that is ready.
    std::optional<double> setupMs;

    Period idle;
    std::vector<Period> repeats;
    Power power;
    std::optional<double> clockMhz;
    std::optional<double> celsius;
    /// How much of the machine's processor time other work took while the engine was at rest.
    std::optional<double> busyShare;

    /// The labelled set's name, and how many of its photos were judged.
    std::string labels;
    std::int64_t judged = 0;
    std::optional<double> accuracy;
    std::optional<bool> equalsReference;

    /// A multiply-add is two operations.
    [[nodiscard]] std::optional<Estimate> gops() const;
    /// With the idle power included, as MLPerf counts it.
    [[nodiscard]] std::optional<Estimate> joulesPerImage() const;
    [[nodiscard]] std::optional<Estimate> gopsPerWatt() const;
    /// Wilson's, at 95%. Only where photos were judged.
    [[nodiscard]] std::pair<double, double> accuracyInterval() const;
    bool operator==(const Measurement&) const = default;
};

using Measurements = std::vector<Measurement>;

/// The milliseconds that each whole batch took, for each repeat.
using Samples = std::vector<std::vector<double>>;

} // namespace weedscope
