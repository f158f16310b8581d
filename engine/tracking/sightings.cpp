#include "engine/tracking/sightings.h"

#include "engine/imaging/boxes.h"

#include <list>
#include <numeric>

namespace weedscope {

std::vector<PlantSighting> sightingsIn(std::span<const NamedBox> boxes, BoxKind kind, Size frame, double unsureBelow)
{
    const auto sureLabelOf = [&](std::size_t place) {
        const Prediction& prediction = boxes[place].prediction;
        return prediction.confidence < unsureBelow ? -1 : prediction.label;
    };
    std::vector<PlantSighting> sightings;
    std::list<std::size_t> left(boxes.size());
    std::iota(left.begin(), left.end(), 0);
    while (!left.empty()) {
        PlantSighting sighting{boxes[left.front()].box.within(frame), sureLabelOf(left.front()), {left.front()}};
        left.pop_front();
        for (std::size_t member = 0; kind == BoxKind::Fixed && member < sighting.members.size(); ++member) {
            const Box reach = grown(boxes[sighting.members[member]].box, 1);
            // Tiles come row by row, so none past the next row can touch.
            for (auto other = left.begin(); other != left.end() && boxes[*other].box.y < reach.y + reach.height;) {
                if (sureLabelOf(*other) != sighting.sureLabel || areaOf(commonPartOf(reach, boxes[*other].box)) == 0) {
                    ++other;
                    continue;
                }
                sighting.box = boundsOf(sighting.box, boxes[*other].box);
                sighting.members.push_back(*other);
                other = left.erase(other);
            }
        }
        sightings.push_back(std::move(sighting));
    }
    return sightings;
}

} // namespace weedscope
