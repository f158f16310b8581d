#pragma once

#include "ui/session/watch_news.h"

#include <mutex>

namespace weedscope {

class Recorder;
class Sprayer;
class VideoSaver;

/// The position source, the sprayer, the recorder and the video of a watch, each of which can be switched on and off
/// while frames flow. The workers call locateAndSpray() and keep(); the rest is for the watch's own thread.
class Outputs {
public:
    /// Throws Error if one cannot be started.
    Outputs(ui::WatchRequest request, Run run, const ui::WatchListener& listener);

    /// Starts again those that differ. One that cannot start is refused, and is off.
    void revise(const ui::WatchOutputs& wanted);
    /// Writes out what is queued.
    void finish() const;
    void report(ui::WatchStatus& status) const;

    void locateAndSpray(ui::WatchedFrame& frame, BoxKind kind, std::span<const NamedBox> boxes) const;
    void keep(const ui::SharedFrame& frame) const;

private:
    struct Parts {
        std::shared_ptr<PositionSource> positions;
        std::shared_ptr<Sprayer> sprayer;
        std::shared_ptr<Recorder> recorder;
        std::shared_ptr<VideoSaver> video;
    };

    using Attempt = std::function<void(const std::function<void()>& start)>;

    void switchTo(const ui::WatchOutputs& wanted, const Attempt& attempt);
    template <class Part>
    std::shared_ptr<Part> replace(std::shared_ptr<Part> Parts::* place, std::shared_ptr<Part> part = nullptr);
    [[nodiscard]] Parts parts() const;

    ui::WatchRequest m_request;
    Run m_run;
    const ui::WatchListener& m_listener;
    mutable std::mutex m_mutex;
    Parts m_parts;
};

} // namespace weedscope
