#pragma once

#include "app/jobs/watch/side_work.h"
#include "engine/video/video_writer.h"
#include "ui/session/watch_news.h"

#include <atomic>

namespace weedscope {

/// Saves each feed as a video, with its boxes and names drawn in. It needs a QGuiApplication, for the fonts.
class VideoSaver {
public:
    /// Throws FileError, also for a file that is there already, which may be the only copy of a day's filming.
    VideoSaver(const ui::WatchRequest& request, std::vector<std::string> classes);

    /// A feed's frames come in order. Only an analysis waits for the encoder.
    void add(const ui::SharedFrame& frame);
    void finish();
    [[nodiscard]] ui::VideoStatus status() const;

private:
    void write(const ui::WatchedFrame& frame);

    std::vector<std::string> m_classes;
    std::deque<VideoWriter> m_writers;
    std::atomic<std::int64_t> m_frames = 0;
    std::atomic<std::int64_t> m_missed = 0;
    /// Last, since its thread uses the rest.
    SideWork m_work;
};

} // namespace weedscope
