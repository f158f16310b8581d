#include "engine/training/strangers.h"

#include <opencv2/imgproc.hpp>

namespace weedscope::training {
namespace {

// Mostly dull, as things are.
cv::Vec3b anyColour(Chance& chance)
{
    const float grey = chance.between(-10, 265);
    const float reach = chance.factor(4, 160);
    return cv::Vec3f{grey + chance.within(reach), grey + chance.within(reach), grey + chance.within(reach)};
}

cv::Mat3b blank(cv::Size size, Chance& chance)
{
    const int cells = 1 + chance.below(3);
    cv::Mat3b corners(cells, cells);
    std::ranges::generate(corners, [&] { return anyColour(chance); });
    cv::Mat3b picture;
    cv::resize(corners, picture, size);
    return picture;
}

// Things of every size that hide each other, with the straight edges and plain faces of what people build.
cv::Mat3b shapes(const cv::Mat3b& photo, Chance& chance)
{
    cv::Mat3b picture = blank(photo.size() * 2, chance);
    if (chance.happens(0.25)) {
        const cv::Rect part{chance.below(photo.cols + 1), chance.below(photo.rows + 1), 1 + chance.below(photo.cols),
                            1 + chance.below(photo.rows)};
        cv::resize(photo, picture(part), part.size(), 0, 0, cv::INTER_AREA);
    }
    const auto side = static_cast<float>(picture.cols);
    for (auto count = static_cast<int>(chance.factor(4, 120)); count > 0; --count) {
        const float length = side * chance.factor(0.02F, 0.7F);
        const cv::RotatedRect place{{chance.between(0, side), chance.between(0, side)},
                                    {length, length * chance.factor(0.03F, 1)},
                                    chance.happens(0.6) ? 90.0F * static_cast<float>(chance.below(2))
                                                        : chance.between(0, 180)};
        const cv::Scalar colour(anyColour(chance));
        if (chance.happens(0.3)) {
            cv::ellipse(picture, place, colour, chance.happens(0.7) ? cv::FILLED : 2);
        } else {
            std::array<cv::Point2f, 4> corners;
            place.points(corners.data());
            cv::fillConvexPoly(picture, std::vector<cv::Point>(corners.begin(), corners.end()), colour);
        }
    }
    cv::resize(picture, picture, photo.size(), 0, 0, cv::INTER_AREA);
    return picture;
}

// Out of focus, or smeared by motion.
cv::Mat3b blurred(const cv::Mat3b& photo, Chance& chance)
{
    const float radius = static_cast<float>(photo.cols) * chance.factor(0.018F, 0.1F);
    cv::Mat3b picture;
    if (chance.happens(0.3))
        cv::blur(photo, picture, {1 + static_cast<int>(6 * radius), 1 + chance.below(3)});
    else
        cv::GaussianBlur(photo, picture, {}, radius);
    return picture;
}

// Small pictures are as sharp as the photos only when several share the frame.
cv::Mat3b mosaic(int side, const PhotoSet& others, Chance& chance)
{
    const int across = 1 + chance.below(4);
    cv::Mat3b picture(side, side);
    for (int cell = 0; cell < across * across; ++cell) {
        const auto edge = [&](int line) { return line * side / across; };
        const cv::Rect part(cv::Point{edge(cell % across), edge(cell / across)},
                            cv::Point{edge(cell % across + 1), edge(cell / across + 1)});
        cv::resize(pictureOf(others, chance.below(others.labels.size())), picture(part), part.size(), 0, 0,
                   cv::INTER_AREA);
    }
    return picture;
}

} // namespace

cv::Mat3b makeStranger(const cv::Mat3b& photo, const PhotoSet& others, Chance& chance)
{
    if (!others.labels.empty() && chance.happens(0.4))
        return mosaic(photo.cols, others, chance);
    if (chance.happens(0.15))
        return blank(photo.size(), chance);
    return chance.happens(0.4) ? blurred(photo, chance) : shapes(photo, chance);
}

} // namespace weedscope::training
