#pragma once

#include <string>
#include <vector>

namespace weedscope {

struct CameraListing {
    /// A source's address that finds this camera again after replugging or a restart.
    std::string id;
    /// As the camera calls itself.
    std::string name;
    /// /dev/videoN, for now.
    std::string node;
    /// Why it cannot be used, or empty.
    std::string reason = {};

    bool operator==(const CameraListing&) const = default;
};

/// The V4L2 nodes that capture video, in order of their numbers.
std::vector<CameraListing> listCameras();

} // namespace weedscope
