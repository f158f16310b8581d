#pragma once

#include "engine/tracking/ground_shift.h"
#include "engine/tracking/named_box.h"

#include <memory>
#include <span>

namespace weedscope {

/// Each plant stands once, under what it has settled on so far.
struct PlantCounts {
    /// One for each class.
    std::vector<std::int64_t> sure;
    std::int64_t unsure = 0;

    bool operator==(const PlantCounts&) const = default;
};

/// Follows the plants of one camera from frame to frame. Touching tiles of one species count as one plant, and so does
/// a stretch of whole frames of one species. For one thread at a time.
class Tracker {
public:
    /// Found no more often than this, a plant may still be withdrawn as a fleck.
    static constexpr int fleckFrames = 2;

    Tracker(BoxKind kind, int classCount, double unsureBelow = defaultUnsureBelow);
    ~Tracker();
    Tracker(Tracker&&) noexcept;
    Tracker& operator=(Tracker&&) noexcept;

    /// Takes the frames in order, with gaps or without, and returns an entry for each box. `seconds` is when the frame
    /// was taken, by any clock. `picture` is the frame at any scale, and shows how far the ground has moved.
    std::vector<Followed> follow(double seconds, const Image& picture, Size full, std::span<const NamedBox> boxes);

    /// The next frame shows other ground. The counts stay.
    void forget();

    [[nodiscard]] const PlantCounts& counts() const;
    /// The flecks that the last frame took out of the counts.
    [[nodiscard]] const std::vector<std::int64_t>& withdrawn() const;
    /// Into the last frame.
    [[nodiscard]] GroundShift shift() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace weedscope
