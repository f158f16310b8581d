#pragma once

#include "engine/core/error.h"
#include "engine/video/frame_source.h"

namespace weedscope::video {

class LoginRefused : public Error {
public:
    LoginRefused() : Error("the user name or password was refused") {}
};

/// One frame as a reader found it.
struct Shot {
    /// Null if it is damaged.
    std::shared_ptr<const Picture> picture = {};
    std::string damage = {};
    std::chrono::steady_clock::time_point arrival = std::chrono::steady_clock::now();
    /// Its timestamp, from any start.
    std::optional<double> seconds = {};
};

/// How a reader that waits keeps in touch.
struct Waiting {
    /// Asked at least ten times a second. When it is true, the reader throws.
    std::function<bool()> givesUp;
    /// Video is coming in, though perhaps no frame can be made of it yet.
    std::function<void()> heard = [] {};
};

/// What a source says of itself; 0 where that is not known.
struct VideoFacts {
    double framesPerSecond = 0;
    std::int64_t totalFrames = 0;
    /// It comes as fast as it is read, and is to be played by its timestamps.
    bool recorded = false;
};

/// One opening of a camera, a stream or a file. Throws Error when that is lost.
class FrameReader {
public:
    virtual ~FrameReader() = default;

    [[nodiscard]] virtual VideoFacts facts() const = 0;
    /// Nothing at the end.
    virtual std::optional<Shot> read() = 0;
};

/// A file or a stream, through FFmpeg. `again` leaves out what is only needed for a file's facts and for checking it.
std::unique_ptr<FrameReader> openVideo(const SourceAddress& address, const SourceOptions& options, Waiting waiting,
                                       bool again = false);

} // namespace weedscope::video
