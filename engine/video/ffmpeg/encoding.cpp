#include "engine/video/ffmpeg/ffmpeg.h"

#include <cmath>

namespace weedscope::video::ffmpeg {
namespace {

constexpr int ticksPerSecond = 90'000;
/// Matroska counts in milliseconds.
constexpr std::int64_t shortestStep = ticksPerSecond / 1000;

struct CloseOutput {
    void operator()(AVFormatContext* output) const
    {
        avio_closep(&output->pb);
        avformat_free_context(output);
    }
};

class H264Encoder : public Encoder {
public:
    H264Encoder(const std::filesystem::path& file, const char* container)
    {
        if (m_kind == nullptr)
            throw Error("this FFmpeg has no H.264 encoder");
        AVFormatContext* output = nullptr;
        check(avformat_alloc_output_context2(&output, nullptr, container, nullptr));
        m_output.reset(output);
        check(avio_open(&output->pb, urlOf(file).c_str(), AVIO_FLAG_WRITE));
    }

    void write(const Image& image, double seconds) override
    {
        if (!m_codec) {
            begin(image.size);
            m_firstSeconds = seconds;
        } else {
            const std::int64_t ticks = std::llround((seconds - m_firstSeconds) * ticksPerSecond);
            m_step = std::max(ticks - m_frame->pts, shortestStep);
            m_frame->pts += m_step;
        }
        check(av_frame_make_writable(m_frame.get()));
        fromRgb(image, *m_frame);
        encode(m_frame.get());
    }

    void finish() override
    {
        encode(nullptr);
        check(av_write_trailer(m_output.get()));
        check(avio_closep(&m_output->pb));
    }

private:
    void begin(Size size)
    {
        // Players want colour at half the size, and so even sides.
        m_codec = owned(avcodec_alloc_context3(m_kind));
        m_frame->width = m_codec->width = FFALIGN(size.width, 2);
        m_frame->height = m_codec->height = FFALIGN(size.height, 2);
        m_frame->format = m_codec->pix_fmt = AV_PIX_FMT_YUV420P;
        m_frame->colorspace = m_codec->colorspace = AVCOL_SPC_BT709;
        m_frame->color_range = m_codec->color_range = AVCOL_RANGE_MPEG;
        m_frame->pts = 0;
        check(av_frame_get_buffer(m_frame.get(), 0));
        m_codec->time_base = {1, ticksPerSecond};
        // Only a hint for the level and the rate control: each frame has its own time.
        m_codec->framerate = {30, 1};
        m_codec->gop_size = 60;
        m_codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        // The processor is needed for the plants, and no frame is held back to be lost in a crash.
        Options speed{{"preset", "ultrafast"}, {"tune", "zerolatency"}, {"crf", "23"}, {"threads", "1"}};
        check(avcodec_open2(m_codec.get(), m_kind, speed.address()));

        AVStream* stream = avformat_new_stream(m_output.get(), nullptr);
        if (stream == nullptr)
            throw std::bad_alloc();
        stream->time_base = m_codec->time_base;
        check(avcodec_parameters_from_context(stream->codecpar, m_codec.get()));
        Options pieces{{"movflags", "empty_moov+default_base_moof"},
                       {"frag_duration", "1000000"},
                       {"cluster_time_limit", "1000"},
                       {"flush_packets", "1"}};
        check(avformat_write_header(m_output.get(), pieces.address()));
    }

    void encode(const AVFrame* frame)
    {
        check(avcodec_send_frame(m_codec.get(), frame));
        while (avcodec_receive_packet(m_codec.get(), m_packet.get()) == 0) {
            m_packet->duration = m_step;
            av_packet_rescale_ts(m_packet.get(), m_codec->time_base, m_output->streams[0]->time_base);
            check(av_interleaved_write_frame(m_output.get(), m_packet.get()));
        }
    }

    const AVCodec* m_kind = avcodec_find_encoder_by_name("libx264");
    std::unique_ptr<AVFormatContext, CloseOutput> m_output;
    Owned<AVCodecContext> m_codec;
    Owned<AVFrame> m_frame = owned(av_frame_alloc());
    Owned<AVPacket> m_packet = owned(av_packet_alloc());
    double m_firstSeconds = 0;
    std::int64_t m_step = ticksPerSecond / 30;
};

} // namespace

std::unique_ptr<Encoder> openEncoder(const std::filesystem::path& file, const char* container)
{
    return std::make_unique<H264Encoder>(file, container);
}

} // namespace weedscope::video::ffmpeg
