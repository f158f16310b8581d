#pragma once

#include "engine/core/error.h"
#include "engine/video/codecs.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

// What the module's files share.
namespace weedscope::video::ffmpeg {

struct Free {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

template <class T> using Owned = std::unique_ptr<T, Free>;

template <class T> Owned<T> owned(T* allocated)
{
    if (allocated == nullptr)
        throw std::bad_alloc();
    return Owned<T>(allocated);
}

class Options {
public:
    Options(std::initializer_list<std::pair<const char*, const char*>> options)
    {
        for (const auto& [key, value] : options)
            set(key, value);
    }
    ~Options() { av_dict_free(&m_dictionary); }
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;

    /// A null value sets nothing.
    void set(const char* key, const char* value) { av_dict_set(&m_dictionary, key, value, 0); }
    AVDictionary** address() { return &m_dictionary; }

private:
    AVDictionary* m_dictionary = nullptr;
};

std::string reasonOf(int code);
/// Throws Error for FFmpeg's negative codes.
void check(int code);

/// So that a file's name is never taken for a protocol.
inline std::string urlOf(const std::filesystem::path& file)
{
    return "file:" + file.string();
}

Image toRgb(const AVFrame& frame, Size size);
/// Into a frame that has its size, format, colour space and buffers.
void fromRgb(const Image& image, AVFrame& frame);

std::unique_ptr<Decoder> openDecoder(VideoRequest request);
std::unique_ptr<Encoder> openEncoder(const std::filesystem::path& file, const char* container);

} // namespace weedscope::video::ffmpeg
