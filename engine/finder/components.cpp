#include "engine/finder/components.h"

#include "engine/imaging/boxes.h"

#include <cstring>

// Joins runs of pixels, and never labels a pixel: the time goes with the outlines' length, not with the area.
namespace weedscope::finder {
namespace {

struct Run {
    int begin = 0;
    int end = 0;
    int component = -1;
};

void findRuns(const std::uint8_t* row, int width, std::vector<Run>& runs)
{
    const auto next = [&](int from, int value) {
        const auto* found = static_cast<const std::uint8_t*>(std::memchr(row + from, value, width - from));
        return found != nullptr ? static_cast<int>(found - row) : width;
    };
    runs.clear();
    for (int x = next(0, 255); x < width; x = next(runs.back().end, 255))
        runs.push_back({x, next(x, 0)});
}

} // namespace

std::vector<Box> componentsOf(const Mask& mask)
{
    std::vector<Box> bounds;
    std::vector<int> parents;
    const auto rootOf = [&](int component) {
        while (parents[component] != component)
            component = parents[component] = parents[parents[component]];
        return component;
    };
    std::vector<Run> above;
    std::vector<Run> runs;
    for (int y = 0; y < mask.size.height; ++y) {
        findRuns(mask.pixels.data() + std::ptrdiff_t{y} * mask.size.width, mask.size.width, runs);
        auto first = above.begin();
        for (Run& run : runs) {
            while (first != above.end() && first->end < run.begin)
                ++first;
            Box box{run.begin, y, run.end - run.begin, 1};
            for (auto touched = first; touched != above.end() && touched->begin <= run.end; ++touched) {
                const int root = rootOf(touched->component);
                run.component = run.component < 0 ? root : run.component;
                parents[root] = run.component;
                box = boundsOf(box, bounds[root]);
            }
            if (run.component < 0) {
                run.component = parents.emplace_back(static_cast<int>(parents.size()));
                bounds.emplace_back();
            }
            bounds[run.component] = box;
        }
        std::swap(above, runs);
    }
    std::vector<Box> components;
    for (int component = 0; component < std::ssize(parents); ++component)
        if (parents[component] == component)
            components.push_back(bounds[component]);
    return components;
}

} // namespace weedscope::finder
