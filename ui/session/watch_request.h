#pragma once

#include "engine/spray/spray_settings.h"
#include "engine/video/source_address.h"
#include "storage/project/records.h"

namespace weedscope::ui {

inline constexpr int mostSources = 16;
inline constexpr int mostFramesPassedOver = 100'000;
inline constexpr int usualDiskLimitMegabytes = 2000;
inline constexpr int largestDiskLimitMegabytes = 10'000'000;

/// What becomes of a watch's results. All of it may change while the watch goes on.
struct WatchOutputs {
    /// Where detections are recorded; empty for nowhere.
    std::filesystem::path project = {};
    /// On all of the project's frames, those of earlier watches too.
    int diskLimitMegabytes = usualDiskLimitMegabytes;
    /// The address of a PositionSource, or empty.
    std::string positions = {};
    /// The annotated video, or empty. Several feeds get a file each, numbered from 1.
    std::filesystem::path video = {};
    SpraySettings spray = {};

    bool operator==(const WatchOutputs&) const = default;
};

struct WatchRequest {
    /// A file plays at its own rate, once or over and over; or it is analysed whole, as fast as the machine goes.
    enum class Files : std::uint8_t { Play, Repeat, Analyse };

    RunChoice choice;
    std::vector<SourceAddress> sources = {};
    Files files = Files::Play;
    /// Of a file that is analysed, every Nth frame.
    int every = 1;
    /// 0 for no limit.
    double seconds = 0;
    double unsureBelow = defaultUnsureBelow;
    /// Zeros leave the mode to the camera.
    Size cameraSize = {};
    double cameraFramesPerSecond = 0;
    /// Empty for the one that covers the engine's device.
    std::string meter = {};
    WatchOutputs outputs = {};
};

/// What a watch takes up without starting again.
struct WatchRevision {
    /// Other settings for a watch that uses the finder.
    std::string finder;
    WatchOutputs outputs;
};

} // namespace weedscope::ui
