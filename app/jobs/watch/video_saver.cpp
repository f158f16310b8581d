#include "app/jobs/watch/video_saver.h"

#include "engine/core/error.h"
#include "ui/plots/sightings.h"

#include <fmt/core.h>

namespace weedscope {
namespace {

constexpr int longestSide = 1920;

Image annotated(const ui::WatchedFrame& frame, const std::vector<std::string>& classes)
{
    const Size size = fittedWithin(frame.size, longestSide);
    Image image = frame.decoded->size == size ? *frame.decoded : frame.frame.picture->rgb(size);
    QImage canvas(image.pixels.data(), size.width, size.height, 3L * size.width, QImage::Format_RGB888);
    QPainter painter(&canvas);
    QFont font;
    font.setPixelSize(std::max(11, size.height / 45));
    painter.setFont(font);
    ui::drawSightings(painter, canvas.rect(), frame, classes);
    painter.end();
    return image;
}

} // namespace

VideoSaver::VideoSaver(const ui::WatchRequest& request, std::vector<std::string> classes)
    : m_classes(std::move(classes))
    , m_work(4 + request.sources.size(), request.files != ui::WatchRequest::Files::Analyse)
{
    const std::filesystem::path& named = request.outputs.video;
    Paths files(request.sources.size(), named);
    for (std::size_t feed = 0; feed < files.size(); ++feed) {
        if (files.size() > 1)
            files[feed].replace_filename(
                fmt::format("{}-{}{}", named.stem().string(), feed + 1, named.extension().string()));
        if (isThere(files[feed]))
            throw FileError(files[feed], "it is there already; choose another name for the video");
    }
    for (const std::filesystem::path& file : files)
        m_writers.emplace_back(file);
}

void VideoSaver::add(const ui::SharedFrame& frame)
{
    if (!m_work.offer([this, frame] { write(*frame); }))
        ++m_missed;
}

void VideoSaver::finish()
{
    m_work.finish([this] {
        for (VideoWriter& writer : m_writers)
            writer.finish();
    });
}

ui::VideoStatus VideoSaver::status() const
{
    return {m_frames, m_missed, m_work.failure()};
}

void VideoSaver::write(const ui::WatchedFrame& frame)
{
    m_writers[frame.feed].write(annotated(frame, m_classes), frame.frame.seconds);
    ++m_frames;
}

} // namespace weedscope
