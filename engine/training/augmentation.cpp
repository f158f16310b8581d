#include "engine/training/augmentation.h"

#include <opencv2/imgproc.hpp>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numbers>

namespace weedscope::training {
namespace {

constexpr int noiseSide = 512;

struct Noise {
    cv::Mat3f white;
    /// A channel each of fine, middling and coarse blotches.
    cv::Mat3f blotches;
};

// Drawing fresh noise for each pixel would cost as much as a layer, so each crop reads a random window of this.
const Noise& storedNoise()
{
    static const Noise noise = [] {
        Noise made{cv::Mat3f(noiseSide, noiseSide), {}};
        cv::RNG(1).fill(made.white, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(1));
        std::vector<cv::Mat> planes;
        cv::split(made.white, planes);
        for (double sigma = 0.6; cv::Mat & plane : planes) {
            cv::GaussianBlur(plane, plane, {}, sigma);
            cv::normalize(plane, plane, noiseSide);
            sigma *= 2;
        }
        cv::merge(planes, made.blotches);
        return made;
    }();
    return noise;
}

// The picture's centre goes to `centre` of the photo, and a step along its rows or columns is one of `axes` there.
void sample(const cv::Mat3b& photo, const cv::Vec2f& centre, const cv::Matx22f& axes, int interpolation,
            cv::Mat3b& picture)
{
    const cv::Vec2f origin = centre - axes * cv::Vec2f::all(static_cast<float>(picture.cols - 1) / 2);
    const cv::Matx23f toPhoto(axes(0, 0), axes(0, 1), origin[0], axes(1, 0), axes(1, 1), origin[1]);
    cv::warpAffine(photo, picture, toPhoto, picture.size(), interpolation | cv::WARP_INVERSE_MAP,
                   cv::BORDER_REFLECT_101);
}

cv::Matx22f turn(float degrees)
{
    const float angle = degrees * std::numbers::pi_v<float> / 180;
    return {std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)};
}

// Of a crop that lies on the photo's pixels.
cv::Vec2f cropCentre(const cv::Mat3b& photo, const cv::Mat3b& crop, Chance& chance)
{
    const auto along = [&] {
        return static_cast<float>(chance.below(photo.cols - crop.cols + 1)) + static_cast<float>(crop.cols - 1) / 2;
    };
    return {along(), along()};
}

// Half of the crops or more keep the photo's own pixels, since resampling softens them.
void cropFreely(const cv::Mat3b& photo, double variety, Chance& chance, cv::Mat3b& crop)
{
    cv::Vec2f centre = cropCentre(photo, crop, chance);
    cv::Matx22f axes = turn(90.0F * static_cast<float>(chance.below(4)));
    axes = axes * cv::Matx22f::diag({chance.happens(0.5) ? 1.0F : -1.0F, 1});
    const bool resamples = chance.happens(std::min(0.5, variety / 2));
    if (resamples) {
        const float zoom = chance.factor(0.75F, 1.25F);
        axes = axes * turn(chance.within(45));
        axes = axes * cv::Matx22f::diag({zoom, zoom * chance.factor(0.9F, 1.1F)});
        centre += cv::Vec2f{chance.within(photo.cols / 12.0), chance.within(photo.cols / 12.0)};
    }
    sample(photo, centre, axes, resamples ? cv::INTER_CUBIC : cv::INTER_NEAREST, crop);
}

const cv::Matx33f toLumaChroma(0.299F, 0.587F, 0.114F, -0.169F, -0.331F, 0.5F, 0.5F, -0.419F, -0.081F);
const cv::Matx33f toRgb = toLumaChroma.inv();

cv::Matx33f saturation(float factor)
{
    return toRgb * cv::Matx33f::diag({1, factor, factor}) * toLumaChroma;
}

void varyLightAndGrain(cv::Mat3b& crop, double variety, Chance& chance)
{
    const auto window = [&](const cv::Mat3f& noise) {
        return noise(
            {cv::Point{chance.below(noiseSide - crop.cols), chance.below(noiseSide - crop.cols)}, crop.size()});
    };
    const auto near1 = [&](double reach) { return std::exp(chance.within(reach * variety)); };
    thread_local cv::Mat3f pixels;
    thread_local cv::Mat3f smooth;
    thread_local cv::Mat3f blotches;
    crop.convertTo(pixels, CV_32F);
    if (chance.happens(0.1 * variety))
        cv::GaussianBlur(pixels, pixels, {5, 5}, chance.between(0.4F, 1.1F) * static_cast<float>(crop.cols) / 128);

    // Codecs keep very different amounts of fine colour, and a network would otherwise learn its training photos'
    // amount. So detail is sharpened or softened, tinted by the brightness, and blotched; all in luma and chroma.
    const float strength = chance.between(0, 1.4F);
    const float chromaDetail = chance.between(-0.7F, 1);
    const cv::Matx33f ofDetail{
        chance.between(-0.15F, 0.3F),   0, 0,           strength * chance.within(0.08), chromaDetail, 0,
        strength * chance.within(0.08), 0, chromaDetail};
    cv::Matx33f ofBlotches;
    std::generate(ofBlotches.val + 3, ofBlotches.val + 9, [&] { return strength * chance.within(3); });
    const cv::Matx33f sharpening = toRgb * ofDetail * toLumaChroma;
    cv::Matx33f light = saturation(near1(0.2));
    light = cv::Matx33f::diag({near1(0.04), near1(0.04), near1(0.04)}) * light;
    light *= chance.happens(0.1 * variety) ? chance.between(0.35F, 0.8F) : near1(0.28);

    cv::GaussianBlur(pixels, smooth, {5, 5}, 1.3);
    cv::transform(pixels, pixels, light + light * sharpening);
    cv::transform(smooth, smooth, light * sharpening);
    cv::transform(window(storedNoise().blotches), blotches, toRgb * ofBlotches);
    pixels -= smooth;
    pixels += blotches;
    const cv::Mat3f white = window(storedNoise().white);
    cv::scaleAdd(white, chance.between(0, 3), pixels, pixels);
    pixels.convertTo(crop, CV_8U, 1, chance.within(12 * variety));
}

// A crop, turned by up to 15 degrees, with brightness, contrast and saturation within 10%.
void varyAsFipt(const cv::Mat3b& photo, Chance& chance, cv::Mat3b& crop)
{
    const cv::Vec2f centre = cropCentre(photo, crop, chance);
    sample(photo, centre, turn(chance.within(15)), cv::INTER_LINEAR, crop);
    const float brightness = 1 + chance.within(0.1);
    const float contrast = 1 + chance.within(0.1);
    const cv::Scalar mean = cv::mean(crop);
    const double grey = (toLumaChroma * cv::Vec3f(mean[0], mean[1], mean[2]))[0];
    cv::transform(crop, crop, saturation(1 + chance.within(0.1)));
    crop.convertTo(crop, CV_8U, brightness * contrast, brightness * (1 - contrast) * grey);
}

} // namespace

cv::Mat3b pictureOf(const PhotoSet& photos, std::size_t index)
{
    return cv::Mat(photos.side, photos.side, CV_8UC3, const_cast<std::uint8_t*>(photos.photo(index).data()));
}

void augment(const cv::Mat3b& photo, const Recipe& recipe, Chance& chance, cv::Mat3b& varied)
{
    // OpenCV shares some steps among threads. One that waits for them must not take up another picture, since its
    // buffers are in use.
    tbb::this_task_arena::isolate([&] {
        if (recipe.preprocessing == Preprocessing::Ipt) {
            photo.copyTo(varied);
        } else if (recipe.preprocessing == Preprocessing::Fipt) {
            varyAsFipt(photo, chance, varied);
        } else {
            cropFreely(photo, recipe.variety, chance, varied);
            varyLightAndGrain(varied, recipe.variety, chance);
        }
    });
}

} // namespace weedscope::training
