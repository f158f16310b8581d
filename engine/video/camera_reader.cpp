#include "engine/core/descriptor.h"
#include "engine/core/error.h"
#include "engine/video/v4l2.h"

namespace weedscope::video {
namespace {

using Clock = std::chrono::steady_clock;

void check(int code)
{
    if (code == ENODEV || code == ENXIO)
        throw Error("the camera has been unplugged");
    if (code == EBUSY)
        throw Error("another program is using the camera");
    if (code == ENOSPC)
        throw Error("the USB bus has no room for this camera: choose a smaller size, or another socket");
    if (code != 0)
        throw Error("the camera failed: " + systemReason(code));
}

v4l2_buffer emptyBuffer(std::uint32_t index = 0)
{
    v4l2_buffer buffer{};
    buffer.index = index;
    buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    buffer.memory = V4L2_MEMORY_MMAP;
    return buffer;
}

/// By the driver's stamp where that is on our clock, so that time spent waiting in a buffer counts.
Clock::time_point arrivalOf(const v4l2_buffer& buffer)
{
    const Clock::time_point now = Clock::now();
    const Clock::time_point stamp(std::chrono::seconds(buffer.timestamp.tv_sec) +
                                  std::chrono::microseconds(buffer.timestamp.tv_usec));
    const bool isOurs = (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    return isOurs && stamp <= now && now - stamp < std::chrono::seconds(10) ? stamp : now;
}

/// Closing the node stops the camera and frees its buffers.
class CameraReader : public FrameReader {
public:
    CameraReader(std::unique_ptr<V4l2Node> node, const SourceOptions& options, Waiting waiting)
        : m_node(std::move(node))
        , m_waiting(std::move(waiting))
    {
        setMode(bestMode(*m_node, options));
        start();
    }

    [[nodiscard]] VideoFacts facts() const override { return {m_framesPerSecond}; }

    std::optional<Shot> read() override
    {
        v4l2_buffer buffer = emptyBuffer();
        int code = 0;
        while ((code = m_node->control(VIDIOC_DQBUF, &buffer)) == EAGAIN) {
            if (m_waiting.givesUp())
                return std::nullopt;
            m_node->wait(std::chrono::milliseconds(100));
        }
        check(code);
        m_arrival = std::max(m_arrival, arrivalOf(buffer));
        Shot shot{.arrival = m_arrival};
        try {
            if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0)
                throw Error("the camera marked a frame as damaged");
            shot.picture = cameraPicture(m_format, m_buffers.at(buffer.index).substr(0, buffer.bytesused));
        } catch (const Error& error) {
            shot.damage = error.what();
        }
        check(m_node->control(VIDIOC_QBUF, &buffer));
        return shot;
    }

private:
    // The driver may change anything it is asked for, so both answers are read back.
    void setMode(const CameraMode& mode)
    {
        v4l2_format format{};
        format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        format.fmt.pix.pixelformat = mode.format;
        format.fmt.pix.width = mode.size.width;
        format.fmt.pix.height = mode.size.height;
        check(m_node->control(VIDIOC_S_FMT, &format));
        m_format = format.fmt.pix;

        v4l2_streamparm timing{};
        timing.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        timing.parm.capture.timeperframe = mode.interval;
        if (m_node->control(VIDIOC_S_PARM, &timing) == 0)
            m_framesPerSecond = framesPerSecondOf(timing.parm.capture.timeperframe);
    }

    void start()
    {
        v4l2_requestbuffers request{};
        request.count = 4;
        request.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        request.memory = V4L2_MEMORY_MMAP;
        check(m_node->control(VIDIOC_REQBUFS, &request));
        for (std::uint32_t index = 0; index < request.count; ++index) {
            v4l2_buffer buffer = emptyBuffer(index);
            check(m_node->control(VIDIOC_QUERYBUF, &buffer));
            m_buffers.emplace_back(m_node->map(buffer), buffer.length);
            check(m_node->control(VIDIOC_QBUF, &buffer));
        }
        check(m_node->control(VIDIOC_STREAMON, &request.type));
    }

    std::unique_ptr<V4l2Node> m_node;
    Waiting m_waiting;
    v4l2_pix_format m_format{};
    double m_framesPerSecond = 0;
    std::vector<std::string_view> m_buffers;
    Clock::time_point m_arrival;
};

} // namespace

std::unique_ptr<FrameReader> openCamera(const V4l2& system, const std::string& id, const SourceOptions& options,
                                        Waiting waiting)
{
    return std::make_unique<CameraReader>(openCaptureNode(system, id), options, std::move(waiting));
}

} // namespace weedscope::video
