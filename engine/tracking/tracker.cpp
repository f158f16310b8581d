#include "engine/tracking/tracker.h"

#include "engine/imaging/boxes.h"
#include "engine/tracking/ground_motion.h"
#include "engine/tracking/sightings.h"

#include <map>

namespace weedscope {
namespace {

// A plant is forgotten once it has been missed for both of these.
constexpr double patienceSeconds = 0.5;
constexpr int patienceFrames = 3;
// How far a plant may be from where it is expected, as a share of the frame's longer side.
constexpr double slackShare = 0.02;
// A plant that the frame's edge cuts says less of its species.
constexpr double cutWeight = 0.25;

cv::Point2d middleOf(Box box)
{
    return {box.x + box.width / 2.0, box.y + box.height / 2.0};
}

struct Plant {
    Followed followed;
    /// Tiles are the same plant only while they have this sure label, or none.
    int firstLabel = -1;
    Box seen = {};
    bool wasCut = true;
    double seenAt = 0;
    int frames = 0;
    /// Since it was seen; and of those, the frames that surely showed its place.
    int missed = 0;
    int missedInView = 0;
    /// Since it was seen.
    cv::Point2d moved = {};
    /// Its own speed beside the ground's, in pixels a second: what is nearer to the camera moves faster.
    cv::Point2d drift = {};
    /// Weighed confidences, by label.
    std::map<int, double> evidence = {};
    double weight = 0;

    [[nodiscard]] Box expected() const
    {
        return {seen.x + cvRound(moved.x), seen.y + cvRound(moved.y), seen.width, seen.height};
    }
};

} // namespace

struct Tracker::State {
    BoxKind kind;
    double unsureBelow;
    PlantCounts counts;
    GroundMotion motion = {};
    std::vector<Plant> plants = {};
    std::int64_t lastId = 0;
    double now = 0;
    Box frame = {};
    bool motionMeasured = false;
    GroundShift shift = {};
    std::vector<std::int64_t> withdrawn = {};

    /// Moves the plants on, and returns how many pixels they may be from there.
    int advance(double seconds, const Image& picture, Size full, bool isWhole)
    {
        if (const Box bounds = Box().within(full); std::exchange(frame, bounds) != bounds) {
            plants.clear();
            motion = {};
        }
        const double elapsed = std::max(0.0, seconds - std::exchange(now, seconds));
        const GroundMotion::Step step = isWhole ? GroundMotion::Step() : motion.advance(picture, full, elapsed);
        motionMeasured = step.measured;
        shift = step.measured ? GroundShift{step.shift.x / full.width, step.shift.y / full.height} : GroundShift();
        for (Plant& plant : plants)
            plant.moved += step.shift + plant.drift * elapsed;
        std::erase_if(plants, [&](Plant& plant) {
            return (plant.missed++ >= patienceFrames && now - plant.seenAt > patienceSeconds) ||
                   cv::norm(plant.moved) > 2 * (frame.width + frame.height);
        });
        return cvCeil(slackShare * (step.measured ? 1 : 2) * std::max(full.width, full.height));
    }

    /// For each sighting, its place among the plants, or -1. The closest pairs are taken first.
    [[nodiscard]] std::vector<int> match(const std::vector<PlantSighting>& sightings, int slack) const
    {
        std::vector<std::tuple<double, std::size_t, int>> pairs;
        for (int plant = 0; plant < std::ssize(plants); ++plant) {
            const Box expected = commonPartOf(plants[plant].expected(), grown(frame, slack / 2));
            for (std::size_t i = 0; i < sightings.size() && expected.width > 0; ++i) {
                const Box box = sightings[i].box;
                if ((kind == BoxKind::Found || sightings[i].sureLabel == plants[plant].firstLabel) &&
                    commonPartOf(grown(expected, slack), box).width > 0)
                    pairs.emplace_back(cv::norm(middleOf(box) - middleOf(expected)) /
                                               (std::max(box.width, box.height) + slack) -
                                           overlapOf(box, expected),
                                       i, plant);
            }
        }
        std::ranges::sort(pairs);
        std::vector<int> matches(sightings.size(), -1);
        std::vector<bool> taken(plants.size());
        for (const auto& [distance, i, plant] : pairs) {
            if (matches[i] < 0 && !taken[plant]) {
                matches[i] = plant;
                taken[plant] = true;
            }
        }
        // What is left over, and lies mostly where a known plant is expected, is a piece of that one; unless it is
        // surely something else, as a weed among a crop's leaves is.
        for (const auto& [distance, i, plant] : pairs) {
            const Box box = sightings[i].box;
            const Followed& known = plants[plant].followed;
            const bool differs =
                !known.unsure && sightings[i].sureLabel >= 0 && sightings[i].sureLabel != known.settled.label;
            if (matches[i] < 0 && !differs &&
                2 * areaOf(commonPartOf(grown(plants[plant].expected(), slack / 2), box)) > areaOf(box))
                matches[i] = plant;
        }
        return matches;
    }

    std::int64_t& countOf(const Followed& plant)
    {
        return plant.unsure ? counts.unsure : counts.sure.at(plant.settled.label);
    }

    void place(Plant& plant, Box box) const
    {
        const bool isCut = commonPartOf(box, grown(frame, -1)) != box;
        if (kind == BoxKind::Found && !isCut && !plant.wasCut && now > plant.seenAt &&
            std::max(areaOf(box), areaOf(plant.seen)) < 1.5 * std::min(areaOf(box), areaOf(plant.seen)))
            plant.drift += (middleOf(box) - middleOf(plant.expected())) / (now - plant.seenAt) / 3;
        plant.seen = box;
        plant.wasCut = isCut;
        plant.seenAt = now;
        ++plant.frames;
        plant.missed = plant.missedInView = 0;
        plant.moved = {};
    }

    /// A fleck that is found once or twice, and then missed more often where it should be, was no plant.
    void withdrawFlecks()
    {
        withdrawn.clear();
        if (kind != BoxKind::Found || !motionMeasured)
            return;
        std::erase_if(plants, [this](Plant& plant) {
            plant.missedInView += plant.missed > 0 && commonPartOf(plant.expected(), frame) == plant.expected() ? 1 : 0;
            const bool isFleck = plant.frames <= fleckFrames && plant.missedInView > plant.frames;
            if (isFleck) {
                --countOf(plant.followed);
                withdrawn.push_back(plant.followed.id);
            }
            return isFleck;
        });
    }

    void weigh(Plant& plant, const NamedBox& named)
    {
        const double share = std::min(1.0, areaOf(named.box.within({frame.width, frame.height})) / areaOf(plant.seen));
        const double weight = share * (plant.wasCut ? cutWeight : 1);
        if (plant.weight > 0)
            --countOf(plant.followed);
        plant.evidence[named.prediction.label] += weight * named.prediction.confidence;
        plant.weight += weight;
        const auto [label, sum] = *std::ranges::max_element(plant.evidence, {}, [](auto each) { return each.second; });
        plant.followed.settled = {label, sum / plant.weight};
        plant.followed.unsure = plant.followed.settled.confidence < unsureBelow;
        ++countOf(plant.followed);
    }
};

Tracker::Tracker(BoxKind kind, int classCount, double unsureBelow)
    : m_state(new State{kind, unsureBelow, {std::vector<std::int64_t>(classCount)}})
{
}

Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;

std::vector<Followed> Tracker::follow(double seconds, const Image& picture, Size full, std::span<const NamedBox> boxes)
{
    State& state = *m_state;
    const int slack = state.advance(seconds, picture, full, state.kind == BoxKind::Fixed && boxes.size() == 1);
    const std::vector<PlantSighting> sightings = sightingsIn(boxes, state.kind, full, state.unsureBelow);
    std::vector<int> matches = state.match(sightings, slack);
    std::map<int, std::vector<std::size_t>> boxesOfPlant;
    for (std::size_t i = 0; i < sightings.size(); ++i) {
        if (matches[i] < 0) {
            matches[i] = static_cast<int>(state.plants.size());
            state.plants.push_back({{++state.lastId, {}}, sightings[i].sureLabel});
        }
        std::ranges::copy(sightings[i].members, std::back_inserter(boxesOfPlant[matches[i]]));
    }
    std::vector<Followed> followed(boxes.size());
    for (const auto& [place, members] : boxesOfPlant) {
        Plant& plant = state.plants[place];
        Box bounds = boxes[members[0]].box.within(full);
        for (const std::size_t member : members)
            bounds = boundsOf(bounds, boxes[member].box.within(full));
        state.place(plant, bounds);
        for (const std::size_t member : members)
            state.weigh(plant, boxes[member]);
        for (const std::size_t member : members)
            followed[member] = plant.followed;
    }
    state.withdrawFlecks();
    return followed;
}

void Tracker::forget()
{
    m_state->frame = {};
}

const PlantCounts& Tracker::counts() const
{
    return m_state->counts;
}

const std::vector<std::int64_t>& Tracker::withdrawn() const
{
    return m_state->withdrawn;
}

GroundShift Tracker::shift() const
{
    return m_state->shift;
}

} // namespace weedscope
