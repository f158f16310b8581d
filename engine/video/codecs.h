#pragma once

#include "engine/video/frame_reader.h"

// All that is asked of FFmpeg. Its libraries would slow every start, so they are in a module of their own, which can
// call nothing of ours. All throws Error, which never holds an address.
namespace weedscope::video {

struct VideoRequest {
    /// A path, or a stream's address.
    std::string place;
    SourceKind kind = SourceKind::File;
    /// For a file that has no timestamps, or 0.
    double framesPerSecond = 0;
    bool again = false;
    Waiting waiting;
};

/// One of `jpeg`, `toRgb` and `damage` is set.
struct VideoFrame {
    std::string jpeg = {};
    Size size = {};
    std::function<Image(Size)> toRgb = {};
    std::string damage = {};
    /// As in EXIF.
    int orientation = 1;
    std::chrono::steady_clock::time_point arrival = std::chrono::steady_clock::now();
    std::optional<double> seconds = {};
};

class Decoder {
public:
    virtual ~Decoder() = default;

    [[nodiscard]] virtual VideoFacts facts() const = 0;
    virtual std::optional<VideoFrame> read() = 0;
};

class Encoder {
public:
    virtual ~Encoder() = default;

    virtual void write(const Image& image, double seconds) = 0;
    /// Only after a frame has been written.
    virtual void finish() = 0;
};

struct Codecs {
    std::unique_ptr<Decoder> (*openDecoder)(VideoRequest request);
    /// `container` is FFmpeg's name for it.
    std::unique_ptr<Encoder> (*openEncoder)(const std::filesystem::path& file, const char* container);
};

/// Loads the module the first time.
const Codecs& codecs();

} // namespace weedscope::video
