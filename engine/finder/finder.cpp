#include "engine/finder/finder.h"

#include "engine/core/side_by_side.h"
#include "engine/finder/components.h"
#include "engine/finder/threshold.h"
#include "engine/imaging/boxes.h"
#include "engine/imaging/cutting.h"

#include <opencv2/imgproc.hpp>

#include <set>

namespace weedscope {
namespace {

cv::Mat view(const Mask& mask)
{
    return cv::Mat(mask.pixels).reshape(1, mask.size.height);
}

// Soil is what lacks the hue of a leaf. Unlike Otsu's, this threshold does not depend on which plants are in view.
int leastGreenOf(const Image& picture, const FinderSettings& settings)
{
    constexpr int samplesAcross = 128;
    // Among yellow flowers or ripe grain, what passes for soil is greener than any leaf.
    constexpr double highest = 80;
    FinderSettings hueAlone = settings;
    hueAlone.excessGreen = -2 * 255;
    const int step = std::max(picture.size.width, picture.size.height) / samplesAcross + 1;
    const Mask leaves = finder::threshold(picture, step, hueAlone)[0];
    std::vector<int> soil;
    for (std::ptrdiff_t y = 0; y < leaves.size.height; ++y)
        for (int x = 0; x < leaves.size.width; ++x)
            if (const auto* rgb = &picture.pixels[(y * picture.size.width + x) * step * 3];
                leaves.pixels[y * leaves.size.width + x] == 0)
                soil.push_back(2 * rgb[1] - rgb[0] - rgb[2]);
    // A closed canopy shows none.
    if (10 * soil.size() < leaves.pixels.size())
        return settings.excessGreen;
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(soil, mean, deviation);
    return std::max(settings.excessGreen, cvCeil(std::min(highest, mean[0] + settings.aboveSoil * deviation[0])));
}

void clean(Mask& mask, const FinderSettings& settings)
{
    cv::Mat pixels = view(mask);
    if (settings.median > 1)
        cv::medianBlur(pixels, pixels, settings.median);
    if (settings.closing > 1)
        cv::morphologyEx(pixels, pixels, cv::MORPH_CLOSE, cv::Mat::ones(settings.closing, settings.closing, CV_8U));
}

bool isWanted(Box box, const FinderSettings& settings)
{
    const int longer = std::max(box.width, box.height);
    return longer >= settings.smallest &&
           (settings.elongation == 0 || 100 * longer <= settings.elongation * std::min(box.width, box.height));
}

void addCandidates(Box box, const FinderSettings& settings, std::vector<Box>& candidates)
{
    const int squares = cvRound(1.0 * box.height / box.width);
    const int parts = squares <= settings.stack && 10 * box.height > 16 * box.width ? squares : 1;
    for (int part = 0; part < parts; ++part)
        if (const Box each{box.x, box.y + part * box.height / parts, box.width, box.height / parts};
            isWanted(each, settings))
            candidates.push_back(each);
}

// Largest first. Two ranges may find the same thing, which is kept once.
Finding largestOf(std::vector<Box> candidates, const FinderSettings& settings)
{
    constexpr double sameThing = 0.7;
    std::ranges::stable_sort(candidates, std::greater(), [](Box box) { return areaOf(box); });
    Finding finding;
    for (const Box box : candidates) {
        if (settings.ranges.size() > 1 &&
            std::ranges::any_of(finding.boxes, [&](Box kept) { return overlapOf(box, kept) > sameThing; }))
            continue;
        if (std::ssize(finding.boxes) < settings.mostBoxes)
            finding.boxes.push_back(box);
        else
            ++finding.leftOut;
    }
    return finding;
}

Box atFullScale(Box box, int step, Size picture, Size full)
{
    const auto scaled = [step](std::int64_t place, int decoded, int whole) {
        return static_cast<int>(std::min<std::int64_t>(whole, place * step * whole / decoded));
    };
    const int x = scaled(box.x, picture.width, full.width);
    const int y = scaled(box.y, picture.height, full.height);
    return {x, y, std::max(1, scaled(box.x + box.width, picture.width, full.width) - x),
            std::max(1, scaled(box.y + box.height, picture.height, full.height) - y)};
}

// A project knows a box by its corner, so a smaller box that shares one gives up a column.
void partCorners(std::vector<Box>& largestFirst)
{
    std::set<std::pair<int, int>> corners;
    for (Box& box : largestFirst)
        for (; box.width > 0 && !corners.emplace(box.y, box.x).second; --box.width)
            ++box.x;
    std::erase_if(largestFirst, [](Box box) { return box.width == 0; });
}

} // namespace

Finding findBoxes(const Image& picture, Size full, const FinderSettings& settings, Mask* mask)
{
    keepOpenCvOnOneThread();
    const int step = (std::max(picture.size.width, picture.size.height) + settings.detail - 1) / settings.detail;
    FinderSettings fitted = settings;
    if (settings.ranges.empty() && settings.aboveSoil > 0)
        fitted.excessGreen = leastGreenOf(picture, settings);
    std::vector<Mask> masks = finder::threshold(picture, step, fitted);
    std::vector<std::vector<Box>> components(masks.size());
    sideBySide(masks.size(), [&](std::size_t i) {
        clean(masks[i], settings);
        components[i] = finder::componentsOf(masks[i]);
    });
    std::vector<Box> candidates;
    for (const std::vector<Box>& boxes : components)
        for (const Box box : boxes)
            addCandidates(box, settings, candidates);
    Finding finding = largestOf(std::move(candidates), settings);
    for (Box& box : finding.boxes)
        box = atFullScale(box, step, picture.size, full);
    partCorners(finding.boxes);
    std::ranges::sort(finding.boxes, {}, [](Box box) { return std::pair(box.y, box.x); });
    if (mask != nullptr) {
        for (std::size_t i = 1; i < masks.size(); ++i)
            view(masks[0]) |= view(masks[i]);
        *mask = std::move(masks[0]);
    }
    return finding;
}

Image pictureOf(const Mask& mask, Size size)
{
    Image picture{size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
    cv::Mat stretched;
    cv::resize(view(mask), stretched, {size.width, size.height}, 0, 0, cv::INTER_NEAREST);
    cv::cvtColor(stretched, cv::Mat(picture.pixels).reshape(3, size.height), cv::COLOR_GRAY2RGB);
    return picture;
}

} // namespace weedscope
