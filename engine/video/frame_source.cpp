#include "engine/video/frame_source.h"

#include "engine/core/device_thread.h"
#include "engine/core/error.h"
#include "engine/video/feeding.h"
#include "engine/video/v4l2.h"

namespace weedscope {
namespace {

void feed(const SourceAddress& address, const video::Feeding& feeding)
{
    const auto open = [&](video::Waiting waiting) {
        return address.kind() == SourceKind::Camera
                   ? openCamera(video::systemV4l2(), address.name(), feeding.options, std::move(waiting))
                   : openVideo(address, feeding.options, std::move(waiting));
    };
    if (address.kind() == SourceKind::File)
        feedFromFile(address, feeding);
    else if (address.kind() == SourceKind::Folder)
        feedFromFolder(address.name(), feeding);
    else
        feedLive(open, feeding);
}

} // namespace

const char* nameOf(SourceState state)
{
    constexpr std::array names = {"connecting", "running", "stalled", "lost", "ended", "failed"};
    return names[static_cast<std::size_t>(state)];
}

struct FrameSource::Reading {
    Reading(const SourceAddress& address, const SourceOptions& options)
        : slot(std::make_shared<video::FrameSlot>(options))
        , thread([address, options, shared = slot](const std::stop_token& stop) {
            feed(address, {*shared, options, stop});
        })
    {
    }
    ~Reading() { slot->disown(); }

    std::shared_ptr<video::FrameSlot> slot;
    DeviceThread thread;
};

FrameSource::FrameSource(SourceAddress address, SourceOptions options) : m_address(std::move(address))
{
    if (options.every < 1)
        throw Error("every Nth frame needs an N of at least 1");
    if (options.whole && (m_address.kind() == SourceKind::Camera || m_address.kind() == SourceKind::Stream))
        throw FileError(m_address.name(), "a camera or a stream does not wait, so it cannot be read whole");
    options.loop = options.loop && !options.whole;
    m_reading = std::make_unique<Reading>(m_address, options);
}

FrameSource::~FrameSource() = default;

SourceStatus FrameSource::status() const
{
    return m_reading->slot->status();
}

std::optional<Frame> FrameSource::take()
{
    return m_reading->slot->take();
}

std::optional<Frame> FrameSource::next(const std::stop_token& stop)
{
    return m_reading->slot->next(stop);
}

bool FrameSource::finished() const
{
    return m_reading->slot->finished();
}

} // namespace weedscope
