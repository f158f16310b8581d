#pragma once

#include "engine/video/frame.h"
#include "engine/video/source_address.h"

#include <stop_token>

namespace weedscope {

enum class SourceState : std::uint8_t {
    Connecting,
    Running,
    /// Open, but frames have stopped coming. If that lasts, it is lost.
    Stalled,
    /// It is being opened again, for as long as it takes.
    Lost,
    /// A file has been read to its end. Its last frames may still wait to be taken.
    Ended,
    /// A file cannot be read, or read further. Nothing more is tried.
    Failed,
};

/// "connecting", "running" and so on.
const char* nameOf(SourceState state);

struct SourceStatus {
    SourceState state = SourceState::Connecting;
    /// Why it is stalled, lost or failed, without the source's name and with no secret.
    std::string reason = {};
    std::int64_t arrived = 0;
    /// Replaced by a newer frame before anyone took them.
    std::int64_t dropped = 0;
    /// Frames or pictures that could not be read, and why the last could not.
    std::int64_t damaged = 0;
    std::string lastDamage = {};
    /// How often it has run again after being lost.
    int reconnections = 0;
    /// What the source says of itself; 0 where that is not known.
    double framesPerSecond = 0;
    std::int64_t totalFrames = 0;
    /// Of the newest frame.
    Size size = {};
};

struct SourceOptions {
    /// A file is read as fast as its frames are taken, and none is dropped. Otherwise it plays at its own rate.
    bool whole = false;
    /// Only every Nth frame is given. The others do not count as dropped.
    int every = 1;
    /// A file that is played starts again at its end.
    bool loop = false;
    /// A camera takes the mode nearest to these. By default, its largest that gives 15 frames a second.
    Size cameraSize = {};
    double cameraFramesPerSecond = 0;
    /// How long without a frame until a camera or stream is stalled, and until it is opened again.
    std::chrono::milliseconds stalledAfter{1000};
    std::chrono::milliseconds lostAfter{5000};
    /// Called on the source's thread, with no lock held, when a frame waits or the state has changed. Keep it short.
    std::function<void()> changed = {};
};

/// Reads on a thread of its own from the moment it is made. Destroying it stops that, promptly whatever the source is
/// doing. Any thread may call it.
class FrameSource {
public:
    /// Does not wait for the source: what goes wrong with it shows in `status()`. Throws Error for options that make no
    /// sense for it.
    explicit FrameSource(SourceAddress address, SourceOptions options = {});
    ~FrameSource();

    [[nodiscard]] const SourceAddress& address() const { return m_address; }
    [[nodiscard]] SourceStatus status() const;

    /// The newest frame, if it has not been taken; of a file read whole, the next in order. Never waits.
    std::optional<Frame> take();
    /// Waits for one. Nothing, once stopped or finished.
    std::optional<Frame> next(const std::stop_token& stop);
    /// It has ended or failed, and no frame is left to take.
    [[nodiscard]] bool finished() const;

private:
    struct Reading;

    SourceAddress m_address;
    std::unique_ptr<Reading> m_reading;
};

} // namespace weedscope
