#include "engine/imaging/photo.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/stopwatch.h"
#include "engine/imaging/cutting.h"
#include "engine/imaging/decoders.h"
#include "engine/imaging/photo_times.h"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>

namespace weedscope {
namespace imaging {
namespace {

constexpr std::int64_t pixelLimit = 400'000'000;

cv::Mat view(Image& image)
{
    return {image.size.height, image.size.width, CV_8UC3, image.pixels.data()};
}

Decoded decode(std::string_view bytes, const Wanted& wanted)
{
    using namespace std::string_view_literals;
    const auto hasAt = [bytes](std::size_t at, std::string_view mark) {
        return bytes.size() >= at && bytes.substr(at).starts_with(mark);
    };
    if (hasAt(0, "\xFF\xD8"))
        return decodeJpeg(bytes, wanted);
    if (hasAt(0, "\x89PNG"))
        return decodePng(bytes);
    if (hasAt(0, "RIFF") && hasAt(8, "WEBP"))
        return decodeWebp(bytes);
    if (hasAt(0, "II*\0"sv) || hasAt(0, "MM\0*"sv) || hasAt(0, "II+\0"sv) || hasAt(0, "MM\0+"sv))
        return decodeTiff(bytes);
    if (hasAt(0, "BM"))
        return decodeBmp(bytes);
    // MP4 and MOV share HEIC's container, and differ in the brand.
    const std::array videoBrands = {"ftypiso", "ftypmp4", "ftypqt", "ftypM4V", "ftypavc1", "ftyp3gp"};
    if (std::ranges::any_of(videoBrands, [&](const char* brand) { return hasAt(4, brand); }) ||
        (hasAt(0, "RIFF") && hasAt(8, "AVI ")) || hasAt(0, "\x1A\x45\xDF\xA3"))
        throw Error("this is a video, not a photo: open it on the Live page, or with 'weedscope watch'");
    if (hasAt(4, "ftyp"))
        return decodeHeif(bytes);
    throw Error(bytes.empty() ? "the file is empty" : "this is not a JPEG, PNG, TIFF, WebP, BMP or HEIC picture");
}

Photo photoOf(Decoded decoded)
{
    const int orientation = decoded.exif.orientation;
    return {{{}, turned(decoded.fullSize, orientation), std::move(decoded.exif.capture), {}},
            upright(std::move(decoded.image), orientation)};
}

Photo load(const std::filesystem::path& file, const Wanted& wanted, bool resize, PhotoTimes* times = nullptr)
{
    Stopwatch watch;
    const FileStamp stamp = stampOf(file);
    const std::string bytes = readFile(file, photoFileLimit);
    std::string hash = contentHash(bytes);
    const double loadMs = watch.lapMs();
    try {
        Decoded decoded = decode(bytes, wanted);
        const double decodeMs = watch.lapMs();
        const int orientation = decoded.exif.orientation;
        if (resize)
            decoded.image = resized(std::move(decoded.image), storedTarget(decoded.fullSize, orientation, wanted));
        Photo photo = photoOf(std::move(decoded));
        photo.facts.hash = std::move(hash);
        photo.facts.stamp = stamp;
        if (times != nullptr)
            *times = {loadMs, decodeMs, watch.lapMs()};
        return photo;
    } catch (const Error& error) {
        throw FileError(file, error.what());
    } catch (const std::bad_alloc&) {
        throw FileError(file, "there is not enough memory for this picture");
    }
}

} // namespace

Size checkedSize(std::int64_t width, std::int64_t height)
{
    if (width <= 0 || height <= 0)
        throw Error("the picture has no pixels");
    if (width > pixelLimit / height)
        throw Error(fmt::format("at {} x {} the picture is over the limit of {} megapixels", width, height,
                                pixelLimit / 1'000'000));
    return {static_cast<int>(width), static_cast<int>(height)};
}

Image blankImage(Size size, int channels)
{
    keepOpenCvOnOneThread();
    return {size, std::vector<std::uint8_t>(static_cast<std::size_t>(size.width) * size.height * channels)};
}

void flattenAlpha(Image& image, bool premultiplied)
{
    const std::size_t count = image.pixels.size() / 4;
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
        const int alpha = image.pixels[4 * pixel + 3];
        for (std::size_t c = 0; c < 3; ++c) {
            const int value = image.pixels[4 * pixel + c];
            image.pixels[3 * pixel + c] =
                static_cast<std::uint8_t>(std::min(255, (premultiplied ? value : value * alpha / 255) + 255 - alpha));
        }
    }
    image.pixels.resize(3 * count);
}

Size turned(Size size, int orientation)
{
    return orientation >= 5 ? Size{size.height, size.width} : size;
}

Image resized(Image image, Size size)
{
    if (image.size == size)
        return image;
    Image result = blankImage(size, 3);
    cv::resize(view(image), view(result), {size.width, size.height}, 0, 0, cv::INTER_AREA);
    return result;
}

Image upright(Image image, int orientation)
{
    if (orientation >= 5) {
        Image transposed = blankImage(turned(image.size, orientation), 3);
        cv::transpose(view(image), view(transposed));
        image = std::move(transposed);
    }
    // What is left of orientations 2 to 4 and 6 to 8: mirror left to right, both ways, or top to bottom.
    constexpr std::array flips = {1, -1, 0};
    if (const int flip = (orientation - 1) % 4; flip > 0)
        cv::flip(view(image), view(image), flips[flip - 1]);
    return image;
}

int reductionFor(Size full, Size wanted)
{
    int reduction = 8;
    while (reduction > 1 && (full.width / reduction < wanted.width || full.height / reduction < wanted.height))
        reduction /= 2;
    return reduction;
}

Photo decodeBytes(std::string_view bytes, const Wanted& wanted)
{
    return photoOf(decode(bytes, wanted));
}

Size storedTarget(Size fullSize, int orientation, const Wanted& wanted)
{
    return turned(wanted(turned(fullSize, orientation)), orientation);
}

} // namespace imaging

Size fittedWithin(Size size, int side)
{
    const double scale = std::min(1.0, 1.0 * side / std::max(size.width, size.height));
    return {std::max(1, cvRound(size.width * scale)), std::max(1, cvRound(size.height * scale))};
}

Photo loadPhoto(const std::filesystem::path& file, const Wanted& wanted)
{
    return imaging::load(file, wanted, true);
}

Photo loadPhoto(const std::filesystem::path& file, Size size)
{
    return loadPhoto(file, [size](Size /*full*/) { return size; });
}

Photo loadPhoto(const std::filesystem::path& file, Size size, PhotoTimes& times)
{
    return imaging::load(file, [size](Size /*full*/) { return size; }, true, &times);
}

Photo decodePhoto(const std::filesystem::path& file, const Wanted& wanted)
{
    return imaging::load(file, wanted, false);
}

void checkUnchanged(const std::filesystem::path& file, const std::string& hashThen, const std::string& hashNow)
{
    if (hashNow != hashThen)
        throw FileError(file, "it has changed since it was classified; add it again");
}

} // namespace weedscope
