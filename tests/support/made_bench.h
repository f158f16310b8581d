#pragma once

#include "storage/bench/benches.h"

namespace weedscope::test {

/// 2027-01-04T14:00:00Z.
inline constexpr double benchStart = 1799071200;

/// Idle for ten seconds from `start`, and then two repeats of ten.
inline Measurement madeMeasurement(const std::string& engine, int batch, double ms, double start = benchStart)
{
    Measurement row;
    row.id = randomId();
    row.machine = "shed";
    row.system = "a made-up machine";
    row.engine = engine;
    row.device = "The " + engine;
    row.driver = "driver 1.0";
    row.model = "beet";
    row.modelHash = "0123456789abcdef";
    row.multiplyAdds = 500'000'000;
    row.batch = batch;
    row.samples = 3;
    row.msPerImage = {ms, ms / 8};
    row.p99Ms = {2 * ms};
    row.imagesPerSecond = {1000 / ms, 1};
    row.quantilesMs = {ms / 2, ms, 2 * ms};
    row.layers = {{"stem", ms / 4}, {"head", ms * 3 / 4}};
    row.stageMs = {0.5, std::nullopt, 0.25, 0, ms};
    row.setupMs = 12;
    row.idle = {start, start + 10};
    row.repeats = {{start + 12, start + 22}, {start + 22, start + 32}};
    row.power.reason = "no sensor";
    row.power.readings = {{start, std::nullopt, 2400, 51}};
    row.clockMhz = 2400;
    row.labels = "truth.csv";
    row.judged = 200;
    row.accuracy = 0.9;
    row.equalsReference = true;
    return row;
}

inline Samples madeSamples()
{
    return {{1.5, 2.25}, {0.000125}};
}

/// As a bench of its own.
inline Measurement store(const Project& project, Measurement row)
{
    row.bench = record(project, randomId(), row, madeSamples());
    return row;
}

} // namespace weedscope::test
