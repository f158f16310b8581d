#include "engine/training/split.h"

#include "engine/core/times.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <regex>

namespace weedscope::training {
namespace {

using Group = std::vector<std::size_t>;

// In order of time.
std::vector<Group> groupsOf(std::span<const Origin> photos, Grouping grouping)
{
    const auto timeOf = [&](std::size_t i) { return grouping == Grouping::Random ? std::nullopt : photos[i].taken; };
    Group order(photos.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t i) { return std::pair(timeOf(i), std::string_view(photos[i].hash)); });
    const auto belongTogether = [&](std::size_t earlier, std::size_t later) {
        if (!timeOf(earlier) || !timeOf(later))
            return photos[earlier].hash == photos[later].hash;
        if (grouping == Grouping::Hours)
            return *timeOf(earlier) / 3600 == *timeOf(later) / 3600;
        return *timeOf(later) - *timeOf(earlier) <= momentSeconds;
    };
    std::vector<Group> groups;
    for (const std::size_t i : order) {
        if (groups.empty() || !belongTogether(groups.back().back(), i))
            groups.emplace_back();
        groups.back().push_back(i);
    }
    return groups;
}

class Chooser {
public:
    Chooser(std::span<const Origin> photos, double share) : m_photos(photos), m_share(share), m_isAside(photos.size())
    {
        for (const Origin& photo : photos)
            ++m_classes[photo.label].photos;
    }

    /// Sets the group aside if that brings its classes nearer to their shares. With `atAnyCost`, it does so if the
    /// group is the first of some class.
    void offer(const Group& group, bool atAnyCost)
    {
        std::map<int, std::int64_t> counts;
        for (const std::size_t i : group)
            counts[m_photos[i].label] += m_isAside[i] ? 0 : 1;
        double gain = 0;
        bool isFirst = false;
        for (const auto& [label, count] : counts) {
            const Class& each = m_classes[label];
            if (count > 0 && 2 * (each.aside + count) > each.photos)
                return;
            const auto missBy = [&](std::int64_t aside) {
                return std::abs(static_cast<double>(aside) / static_cast<double>(wanted(each)) - 1);
            };
            gain += missBy(each.aside) - missBy(each.aside + count);
            isFirst |= each.aside == 0;
        }
        if (atAnyCost ? isFirst : gain > 0)
            std::ranges::for_each(group, [&](std::size_t i) { setAside(i); });
    }

    Split finish(const std::vector<Group>& inOrder)
    {
        Split split;
        for (const auto& [label, each] : m_classes)
            if (each.aside == 0)
                split.cutClasses.push_back(label);
        Group latestFirst;
        for (const Group& group : inOrder)
            latestFirst.insert(latestFirst.end(), group.begin(), group.end());
        std::ranges::reverse(latestFirst);
        for (const std::size_t i : latestFirst)
            if (const int label = m_photos[i].label; std::ranges::binary_search(split.cutClasses, label) &&
                                                     m_classes[label].aside < wanted(m_classes[label]))
                setAside(i);
        for (std::size_t i = 0; i < m_photos.size(); ++i)
            (m_isAside[i] ? split.validation : split.training).push_back(i);
        return split;
    }

private:
    struct Class {
        std::int64_t photos = 0;
        std::int64_t aside = 0;
    };

    [[nodiscard]] std::int64_t wanted(const Class& each) const
    {
        return std::max(1L, std::lround(m_share * static_cast<double>(each.photos)));
    }

    void setAside(std::size_t i)
    {
        m_classes[m_photos[i].label].aside += m_isAside[i] ? 0 : 1;
        m_isAside[i] = true;
    }

    std::span<const Origin> m_photos;
    double m_share;
    std::map<int, Class> m_classes;
    std::vector<bool> m_isAside;
};

} // namespace

std::optional<std::int64_t> timeInName(const std::string& name)
{
    static const std::regex pattern(
        R"(((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]| at )?(\d\d)[-_.:]?(\d\d)[-_.:]?(\d\d))");
    std::smatch parts;
    const std::string time = std::regex_search(name, parts, pattern) ? isoTime(parts.format("$1-$2-$3T$4:$5:$6")) : "";
    return time.empty() ? std::nullopt : std::optional(secondsOf(time));
}

Split splitForValidation(std::span<const Origin> photos, Grouping grouping, double share, std::uint32_t seed)
{
    const std::vector<Group> inOrder = groupsOf(photos, grouping);
    std::vector<Group> groups = inOrder;
    std::mt19937 random(seed);
    std::shuffle(groups.begin(), groups.end(), random);
    Chooser chooser(photos, share);
    for (const Group& group : groups)
        chooser.offer(group, false);
    std::ranges::stable_sort(groups, {}, &Group::size);
    for (const Group& group : groups)
        chooser.offer(group, true);
    return chooser.finish(inOrder);
}

} // namespace weedscope::training
