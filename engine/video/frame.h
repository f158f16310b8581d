#pragma once

#include "engine/imaging/photo.h"

#include <chrono>
#include <memory>

namespace weedscope {

/// A frame's pixels, kept as they came until someone asks: a frame that is dropped costs little, and the work falls on
/// the thread that asks. Any number of threads may ask at once. All is upright. Throws Error if the frame is damaged.
class Picture {
public:
    virtual ~Picture() = default;

    [[nodiscard]] virtual Size size() const = 0;

    /// As decodePhoto: at least as large as wanted unless the picture is smaller, at whatever size is cheapest.
    /// `facts.size` is the full size, and `facts.hash` is empty.
    [[nodiscard]] virtual Photo decode(Size wanted) const = 0;

    /// The bytes of a JPEG file of the whole picture: the camera's own where it sent one.
    [[nodiscard]] virtual std::string jpeg() const;

    /// At exactly this size, by averaging areas.
    [[nodiscard]] Image rgb(Size wanted) const;
};

struct Frame {
    /// From 0, counting those that were dropped or passed over, and going on through loops and reconnections.
    std::int64_t number = 0;
    /// When its last byte was in hand; for a file that is played, when it was due.
    std::chrono::steady_clock::time_point arrival = {};
    /// Since the source's first frame: by a file's own timestamps, and otherwise by arrival. It never goes back.
    double seconds = 0;
    std::shared_ptr<const Picture> picture = {};
    /// The picture's own file, in a watched folder.
    std::filesystem::path file = {};

    [[nodiscard]] double ageMs() const
    {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - arrival).count();
    }
};

/// For pixels that are already in hand.
std::shared_ptr<const Picture> pictureOf(Image image);

} // namespace weedscope
