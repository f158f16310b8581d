#include "engine/imaging/tagging.h"

#include "engine/core/error.h"
#include "engine/core/times.h"
#include "engine/imaging/decoders.h"

#include <exiv2/error.hpp>
#include <exiv2/image.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weedscope {
namespace {

void setAngle(Exiv2::ExifData& tags, const std::string& key, double degrees, const char* positive, const char* negative)
{
    // A hundred-thousandth of a second of arc is under a millimetre.
    constexpr std::int64_t second = 100'000;
    const std::int64_t angle = std::llround(std::abs(degrees) * 3600 * second);
    tags[key] = fmt::format("{}/1 {}/1 {}/{}", angle / (3600 * second), angle / (60 * second) % 60,
                            angle % (60 * second), second);
    tags[key + "Ref"] = degrees < 0 ? negative : positive;
}

} // namespace

std::string withCapture(std::string_view jpeg, const Capture& capture)
try {
    const Capture own = imaging::findExif(jpeg).capture;
    const auto image =
        Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(jpeg.data()), static_cast<long>(jpeg.size()));
    image->readMetadata();
    Exiv2::ExifData& tags = image->exifData();
    if (capture.position && !own.position) {
        tags["Exif.GPSInfo.GPSVersionID"] = "2 3 0 0";
        setAngle(tags, "Exif.GPSInfo.GPSLatitude", capture.position->latitude, "N", "S");
        setAngle(tags, "Exif.GPSInfo.GPSLongitude", capture.position->longitude, "E", "W");
    }
    if (!capture.time.empty() && own.time.empty()) {
        std::string time = capture.time;
        std::ranges::replace(time, '-', ':');
        std::ranges::replace(time, 'T', ' ');
        tags["Exif.Photo.DateTimeOriginal"] = time;
        if (capture.utcOffsetSeconds)
            tags["Exif.Photo.OffsetTimeOriginal"] = utcOffsetText(*capture.utcOffsetSeconds);
    }
    if (!capture.camera.empty() && own.camera.empty())
        tags["Exif.Image.Model"] = capture.camera;
    image->writeMetadata();
    Exiv2::BasicIo& bytes = image->io();
    return {reinterpret_cast<const char*>(bytes.mmap()), bytes.size()};
} catch (const Exiv2::AnyError& error) {
    throw Error(std::string("the frame's tags cannot be written: ") + error.what());
}

} // namespace weedscope
