#pragma once

#include "engine/video/cameras.h"
#include "engine/video/frame_reader.h"

#include <linux/videodev2.h>

namespace weedscope::video {

/// An open /dev/videoN: the system calls that we make on it, so that a test can stand in for the driver.
class V4l2Node {
public:
    virtual ~V4l2Node() = default;

    /// An ioctl that never blocks. Returns 0 or an errno.
    virtual int control(unsigned long request, void* argument) = 0;
    /// A buffer's memory, for as long as the node is open. Throws Error.
    virtual const char* map(const v4l2_buffer& buffer) = 0;
    /// Until a buffer is filled, something goes wrong or the time is up.
    virtual void wait(std::chrono::milliseconds limit) = 0;
};

struct V4l2 {
    std::filesystem::path devices;
    /// Throws Error.
    std::function<std::unique_ptr<V4l2Node>(const std::filesystem::path&)> open;
};

V4l2 systemV4l2();

/// By its spelling alone, since the camera may be unplugged.
bool namesCamera(std::string_view address);
std::vector<CameraListing> listCameras(const V4l2& system);
/// The node that a camera's id, or any path to it, stands for now. Throws Error.
std::unique_ptr<V4l2Node> openCaptureNode(const V4l2& system, const std::string& id);

struct CameraMode {
    std::uint32_t format = 0;
    Size size = {};
    /// 0/0 where the driver does not say.
    v4l2_fract interval = {};
};

double framesPerSecondOf(v4l2_fract interval);
/// Throws Error if the camera has no format that we read.
CameraMode bestMode(V4l2Node& node, const SourceOptions& options);
/// Copies the bytes. Throws Error if they are not a whole frame.
std::shared_ptr<const Picture> cameraPicture(const v4l2_pix_format& format, std::string_view bytes);

std::unique_ptr<FrameReader> openCamera(const V4l2& system, const std::string& id, const SourceOptions& options,
                                        Waiting waiting);

} // namespace weedscope::video
