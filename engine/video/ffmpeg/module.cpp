#include "engine/video/ffmpeg/ffmpeg.h"

#include <array>

namespace weedscope::video::ffmpeg {

std::string reasonOf(int code)
{
    if (code == AVERROR_HTTP_NOT_FOUND)
        return "the server has no stream at this address";
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(code, text.data(), text.size());
    return text.data();
}

void check(int code)
{
    if (code < 0)
        throw Error(reasonOf(code));
}

} // namespace weedscope::video::ffmpeg

extern "C" const weedscope::video::Codecs* weedscopeCodecs()
{
    using namespace weedscope::video;
    // FFmpeg's messages quote addresses, passwords and all.
    av_log_set_callback(nullptr);
    avformat_network_init();
    static const Codecs codecs{ffmpeg::openDecoder, ffmpeg::openEncoder};
    return &codecs;
}
