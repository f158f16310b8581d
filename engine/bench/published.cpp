#include "engine/bench/published.h"

namespace weedscope {
namespace {

struct Network {
    const char* name;
    std::int64_t millionMultiplyAdds;
    double binaryAccuracy;
    double floatAccuracy;
    std::array<double, 4> gpuMs;
    std::array<double, 4> gpuWatts;
    std::array<double, 4> fpgaMs;
    std::array<double, 4> fpgaWatts;
    double floatMs;
    double floatWatts;
};

constexpr std::array batches = {4, 8, 16, 32};

// clang-format off
constexpr std::array<Network, 3> networks = {{
    {"VGG-16", 332, 0.8505, 0.8672, {9.87, 5.55, 4.5, 3.3}, {46.16, 47.10, 47.39, 47.69},
     {6.647, 3.843, 2.974, 2.199}, {4.19, 4.58, 5.31, 6.26}, 5.038, 41.00},
    {"DenseNet-128-32", 2898, 0.8891, 0.9008, {7.47, 3.93, 2.88, 2.43}, {56.78, 56.83, 57.47, 58.71},
     {4.762, 2.689, 2.045, 1.539}, {4.48, 4.72, 5.40, 6.72}, 4.398, 41.00},
    {"WRN-28-10", 5243, 0.8733, 0.8888, {4.83, 2.98, 2.38, 1.49}, {55.64, 56.68, 56.72, 58.07},
     {3.268, 2.02, 1.539, 1.059}, {4.01, 4.49, 5.26, 6.04}, 2.535, 44.67},
}};
// clang-format on

Measurement published(const Network& network, bool binary, bool onGpu, int batch, double ms, double watts)
{
    Measurement row;
    row.device = onGpu ? "Titan V" : "DE1-SoC";
    row.model = std::string(binary ? "binary " : "float ") + network.name;
    row.multiplyAdds = network.millionMultiplyAdds * 1'000'000;
    row.batch = batch;
    row.timeOrigin = Origin::Published;
    row.msPerImage = {ms};
    row.imagesPerSecond = {1000 / ms};
    row.power = {.origin = Origin::Published,
                 .scope = onGpu ? "board" : "chip, estimated",
                 .meter = onGpu ? "nvidia-smi" : "the design tool's estimate",
                 .watts = Estimate{watts}};
    row.labels = "the DeepWeeds test split";
    row.accuracy = binary ? network.binaryAccuracy : network.floatAccuracy;
    return row;
}

} // namespace

Measurements publishedMeasurements()
{
    Measurements rows;
    for (const bool onGpu : {false, true})
        for (const Network& each : networks)
            for (std::size_t i = 0; i < batches.size(); ++i)
                rows.push_back(published(each, true, onGpu, batches[i], (onGpu ? each.gpuMs : each.fpgaMs)[i],
                                         (onGpu ? each.gpuWatts : each.fpgaWatts)[i]));
    for (const Network& each : networks)
        rows.push_back(published(each, false, true, batches.back(), each.floatMs, each.floatWatts));
    return rows;
}

} // namespace weedscope
