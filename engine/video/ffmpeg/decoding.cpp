#include "engine/video/ffmpeg/input.h"

extern "C" {
#include <libavutil/display.h>
}

#include <array>
#include <cmath>
#include <cstring>

namespace weedscope::video::ffmpeg {
namespace {

constexpr std::int64_t pixelLimit = 8192L * 8192;

/// A phone films as its sensor lies, and notes how to turn that.
int orientationOf(const AVStream& stream)
{
    std::array<std::int32_t, 9> matrix{};
    std::size_t bytes = 0;
    const std::uint8_t* noted = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &bytes);
    if (bytes < sizeof matrix)
        return 1;
    std::memcpy(matrix.data(), noted, sizeof matrix);
    const bool mirrored = 1.0 * matrix[0] * matrix[4] < 1.0 * matrix[1] * matrix[3];
    av_display_matrix_flip(matrix.data(), mirrored ? 1 : 0, 0);
    const double anticlockwise = av_display_rotation_get(matrix.data());
    const long clockwiseQuarters = std::isnan(anticlockwise) ? 0 : std::lround(-anticlockwise / 90) & 3;
    return (mirrored ? std::array{2, 5, 4, 7} : std::array{1, 6, 3, 8})[clockwiseQuarters];
}

class AnyDecoder : public Decoder {
public:
    explicit AnyDecoder(VideoRequest request) : m_input(std::move(request)) {}

    [[nodiscard]] VideoFacts facts() const override { return m_input.facts(); }

    std::optional<VideoFrame> read() override
    {
        for (;;) {
            if (std::optional<VideoFrame> frame = m_codec ? receive() : std::nullopt)
                return frame;
            if (m_ended) {
                m_input.checkWhole();
                return std::nullopt;
            }
            m_ended = !m_input.read(*m_packet);
            m_arrival = std::chrono::steady_clock::now();
            if (!m_ended && m_packet->size == 0)
                continue;
            if (!m_ended && m_input.stream().codecpar->codec_id == AV_CODEC_ID_MJPEG)
                return jpeg();
            if (!m_ended && !m_codec)
                openCodec();
            // A stream is usually joined between two whole frames, which is no damage.
            if (m_codec && avcodec_send_packet(m_codec.get(), m_ended ? nullptr : m_packet.get()) < 0 &&
                (m_begun || m_input.isFile()))
                return damaged();
        }
    }

private:
    static VideoFrame damaged() { return {.damage = "a frame is damaged or cut short"}; }

    void openCodec()
    {
        const AVCodecParameters& parameters = *m_input.stream().codecpar;
        const AVCodec* kind = avcodec_find_decoder(parameters.codec_id);
        if (kind == nullptr)
            throw Error(std::string("there is no decoder for its codec, ") + avcodec_get_name(parameters.codec_id));
        if (1L * parameters.width * parameters.height > pixelLimit)
            throw Error("its frames are over the limit of 8192 x 8192 pixels");
        m_codec = owned(avcodec_alloc_context3(kind));
        check(avcodec_parameters_to_context(m_codec.get(), &parameters));
        m_codec->max_pixels = pixelLimit;
        m_codec->thread_count = 0;
        // Each thread that takes whole frames delays them by one.
        m_codec->thread_type = m_input.facts().recorded ? FF_THREAD_FRAME | FF_THREAD_SLICE : FF_THREAD_SLICE;
        check(avcodec_open2(m_codec.get(), kind, nullptr));
    }

    [[nodiscard]] VideoFrame frameAt(std::int64_t stamp) const
    {
        VideoFrame frame{.orientation = orientationOf(m_input.stream()), .arrival = m_arrival};
        if (stamp != AV_NOPTS_VALUE)
            frame.seconds = stamp * av_q2d(m_input.stream().time_base);
        return frame;
    }

    [[nodiscard]] VideoFrame jpeg() const
    {
        if ((m_packet->flags & AV_PKT_FLAG_CORRUPT) != 0)
            return damaged();
        VideoFrame frame = frameAt(m_packet->pts);
        frame.jpeg.assign(reinterpret_cast<const char*>(m_packet->data), m_packet->size);
        return frame;
    }

    std::optional<VideoFrame> receive()
    {
        const std::shared_ptr<AVFrame> decoded = owned(av_frame_alloc());
        int code = avcodec_receive_frame(m_codec.get(), decoded.get());
        // Until a whole picture comes, decoders other than H.264's apply the changes to plain grey.
        while (code == 0 && !m_begun && m_codec->codec_id != AV_CODEC_ID_H264 && decoded->key_frame == 0 &&
               decoded->pict_type != AV_PICTURE_TYPE_I)
            code = avcodec_receive_frame(m_codec.get(), decoded.get());
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
            return std::nullopt;
        // The decoder paints over what is missing, and a plant must not be named from that.
        if (code < 0 || decoded->decode_error_flags != 0 || (decoded->flags & AV_FRAME_FLAG_CORRUPT) != 0)
            return damaged();
        m_begun = true;
        VideoFrame frame = frameAt(decoded->best_effort_timestamp);
        frame.size = {decoded->width, decoded->height};
        frame.toRgb = [decoded](Size size) { return toRgb(*decoded, size); };
        return frame;
    }

    Input m_input;
    Owned<AVPacket> m_packet = owned(av_packet_alloc());
    Owned<AVCodecContext> m_codec;
    std::chrono::steady_clock::time_point m_arrival;
    bool m_begun = false;
    bool m_ended = false;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(VideoRequest request)
{
    return std::make_unique<AnyDecoder>(std::move(request));
}

} // namespace weedscope::video::ffmpeg
