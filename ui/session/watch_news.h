#pragma once

#include "engine/position/position_source.h"
#include "engine/power/follower.h"
#include "engine/spray/spray_event.h"
#include "engine/tracking/tracker.h"
#include "engine/video/frame_source.h"
#include "ui/session/watch_request.h"

#include <QtGlobal>

#include <array>

// What a watch tells the window and the command line.
namespace weedscope::ui {

enum Stage : std::uint8_t { WaitStage, DecodeStage, FindStage, ResizeStage, NetworkStage, TrackStage };

inline constexpr std::array stageNames = {QT_TRANSLATE_NOOP("Stage", "Wait"),    QT_TRANSLATE_NOOP("Stage", "Decode"),
                                          QT_TRANSLATE_NOOP("Stage", "Find"),    QT_TRANSLATE_NOOP("Stage", "Resize"),
                                          QT_TRANSLATE_NOOP("Stage", "Network"), QT_TRANSLATE_NOOP("Stage", "Track")};

using StageTimes = std::array<double, stageNames.size()>;

struct WatchedFrame {
    /// A place among the request's sources.
    int feed = 0;
    Frame frame;
    Size size = {};
    /// The pixels that were looked at, which may be far fewer than the frame's.
    std::shared_ptr<const Image> decoded = {};
    /// The settings that found its boxes.
    std::string finder = {};
    std::vector<Answer> answers = {};
    /// One for each answer.
    std::vector<Followed> followed = {};
    /// Plants of earlier frames that have turned out to be flecks.
    std::vector<std::int64_t> withdrawn = {};
    GroundShift shift = {};
    /// Boxes past the finder's limit.
    int leftOut = 0;
    std::optional<Position> position = {};
    std::vector<SprayEvent> sprayed = {};
    /// From the frame's arrival to its result.
    double latencyMs = 0;
    StageTimes stageMs = {};
};

using SharedFrame = std::shared_ptr<const WatchedFrame>;

/// Of the frames of some stretch of time.
struct Pace {
    std::int64_t frames = 0;
    double framesPerSecond = 0;
    std::optional<double> medianMs = {};
    std::optional<double> p99Ms = {};
    /// For one frame.
    StageTimes stageMs = {};
};

struct FeedStatus {
    SourceStatus source;
    /// Since the last status, and since the start.
    Pace recent = {};
    Pace whole = {};
};

struct RecordingStatus {
    std::int64_t frames = 0;
    std::int64_t detections = 0;
    /// Detections that went out of view while the disk was behind.
    std::int64_t missed = 0;
    /// Of all the project's frames.
    std::int64_t bytes = 0;
    bool atLimit = false;
    /// Why it has stopped, or empty.
    std::string stopped = {};
};

struct VideoStatus {
    std::int64_t frames = 0;
    /// Left out, because the encoder was behind.
    std::int64_t missed = 0;
    std::string stopped = {};
};

struct SprayStatus {
    SprayCounts counts;
    std::string trouble;
};

struct WatchStatus {
    double seconds = 0;
    std::vector<FeedStatus> feeds = {};
    /// Of all feeds together.
    Pace recent = {};
    Pace whole = {};
    PlantCounts counts = {};
    /// Boxes past the finder's limit.
    std::int64_t leftOut = 0;
    FollowedPower power = {};
    /// Each is there while it is switched on.
    std::optional<PositionStatus> position = {};
    std::optional<RecordingStatus> recording = {};
    std::optional<VideoStatus> video = {};
    std::optional<SprayStatus> spray = {};

    /// The frames that an analysis has done, and will do; the second is 0 while it is not known.
    [[nodiscard]] std::pair<std::int64_t, std::int64_t> progress(int every) const
    {
        std::int64_t total = 0;
        for (const FeedStatus& feed : feeds)
            total += (feed.source.totalFrames + every - 1) / every;
        return {whole.frames, total};
    }
};

struct WatchListener {
    /// The model and the engine are ready.
    std::function<void(const Run&)> started;
    /// On the workers, for several feeds at once, and in order within each. A feed's next frame waits for it.
    std::function<void(const SharedFrame&)> frame;
    /// Twice a second, and once more when all has ended.
    std::function<void(const WatchStatus&)> status;
    /// On any thread: a feed is lost or back, recording has stopped, and the like.
    std::function<void(const std::string&)> note;
    /// On the recorder's thread.
    std::function<void(const std::filesystem::path& project, const std::vector<PhotoId>&)> stored = {};
    /// Asked twenty times a second.
    std::function<std::optional<WatchRevision>()> revision = {};
    /// An output of a revision could not be started, and is off.
    std::function<void(const std::string&)> refused = {};
};

} // namespace weedscope::ui
