#include "engine/video/ffmpeg/input.h"

#include <cmath>
#include <fstream>

namespace weedscope::video::ffmpeg {
namespace {

/// None of these names other files or addresses, as playlists do.
const std::string containers = "asf,avi,dv,flv,h264,hevc,ivf,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,"
                               "mpjpeg,mxf,nut,ogg,yuv4mpegpipe";

// FFmpeg knows bare JPEGs only if several fit in what it reads to guess a format.
bool startsWithJpeg(const std::string& file)
{
    std::ifstream bytes(file, std::ios::binary);
    return bytes.get() == 0xFF && bytes.get() == 0xD8;
}

} // namespace

Input::Input(VideoRequest request) : m_request(std::move(request))
{
    open();
    // On a live stream this would hold the first frames back for seconds.
    if (isFile() && !m_request.again)
        check(avformat_find_stream_info(m_format.get(), nullptr));
    findVideo();
    if (m_stream == nullptr && (m_format->ctx_flags & AVFMTCTX_NOHEADER) == 0)
        throw Error("there is no video in it");
}

void Input::open()
{
    Options options{{"raw_packet_size", "262144"}};
    const AVInputFormat* kind = nullptr;
    if (isFile()) {
        options.set("protocol_whitelist", "file");
        options.set("format_whitelist", containers.c_str());
        if (m_request.framesPerSecond > 0)
            options.set("framerate", (std::to_string(std::lround(1000 * m_request.framesPerSecond)) + "/1000").c_str());
        kind = startsWithJpeg(m_request.place) ? av_find_input_format("mjpeg") : nullptr;
    } else if (m_request.place.starts_with("rtsp")) {
        options.set("protocol_whitelist", "rtp,srtp,tcp,tls,udp");
        options.set("allowed_media_types", "video");
        // A packet lost over UDP smears every frame up to the next whole one.
        options.set("rtsp_flags", "prefer_tcp");
    } else {
        options.set("protocol_whitelist", "crypto,http,https,tcp,tls");
        options.set("format_whitelist", (containers + ",hls").c_str());
        // A proxy that the environment names would be sent the password.
        options.set("http_proxy", "");
        options.set("tls_verify", "1");
        options.set("ca_file", std::getenv("SSL_CERT_FILE"));
    }

    AVFormatContext* format = avformat_alloc_context();
    if (format == nullptr)
        throw std::bad_alloc();
    format->interrupt_callback = {[](void* waiting) { return static_cast<Waiting*>(waiting)->givesUp() ? 1 : 0; },
                                  &m_request.waiting};
    const std::string url = isFile() ? urlOf(m_request.place) : m_request.place;
    const int code = avformat_open_input(&format, url.c_str(), kind, options.address());
    if (code == AVERROR_INVALIDDATA || code == AVERROR(EINVAL) || (code == AVERROR_EOF && isFile()))
        throw Error(isFile() ? "this is not a video, or it is damaged or cut short"
                             : "what the server sends is not video");
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        throw LoginRefused();
    if (code == AVERROR_EOF)
        throw Error("the server closed the connection");
    if (code == AVERROR(EIO) && !isFile())
        throw Error(url.starts_with("https") ? "the host is not found, or its certificate is not trusted"
                                             : "the host is not found, or does not answer properly");
    check(code);
    m_format.reset(format);
}

void Input::findVideo()
{
    for (unsigned index = 0; index < m_format->nb_streams && m_stream == nullptr; ++index)
        if (AVStream* stream = m_format->streams[index]; stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                                                         (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
            m_stream = stream;
}

VideoFacts Input::facts() const
{
    const bool ends = m_format->duration > 0 || (m_stream != nullptr && m_stream->duration > 0);
    VideoFacts facts{.recorded = isFile() || isFormat("hls") || (ends && !isFormat("rtsp"))};
    // FFmpeg makes a rate up for JPEGs over HTTP.
    if (m_stream == nullptr || (isFormat("mpjpeg") && !isFile()))
        return facts;
    const AVRational rate = m_stream->avg_frame_rate.num > 0 ? m_stream->avg_frame_rate : m_stream->r_frame_rate;
    facts.framesPerSecond = rate.den > 0 ? av_q2d(rate) : 0;
    facts.totalFrames = m_stream->nb_frames;
    if (facts.totalFrames == 0 && m_format->duration > 0)
        facts.totalFrames = std::llround(facts.framesPerSecond * m_format->duration / AV_TIME_BASE);
    return facts;
}

bool Input::read(AVPacket& packet)
{
    for (;;) {
        av_packet_unref(&packet);
        const int code = av_read_frame(m_format.get(), &packet);
        // A saved multipart stream ends with a boundary and no part after it.
        if (code == AVERROR_EOF || (code == AVERROR_INVALIDDATA && isFile() && avio_feof(m_format->pb) != 0))
            return false;
        if (code < 0 || m_request.waiting.givesUp())
            throw Error((isFile() ? "the rest cannot be read: " : "the stream broke off: ") + reasonOf(code));
        const AVStream* stream = m_format->streams[packet.stream_index];
        if (const std::int64_t stamp = std::max(packet.pts, packet.dts); stamp != AV_NOPTS_VALUE)
            m_secondsRead = std::max(m_secondsRead, (1.0 * stamp + packet.duration) * av_q2d(stream->time_base));
        findVideo();
        if (stream == m_stream) {
            m_request.waiting.heard();
            return true;
        }
    }
}

void Input::checkWhole() const
{
    if (!isFile() || m_request.again || m_stream == nullptr ||
        m_format->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
        return;
    // FFmpeg shortens an AVI's duration to suit the bytes that are there.
    const double promised =
        isFormat("avi") ? m_stream->nb_frames * av_q2d(m_stream->time_base) : 1.0 * m_format->duration / AV_TIME_BASE;
    const double rate = facts().framesPerSecond;
    if (promised - m_secondsRead > std::max(0.5, rate > 0 ? 2 / rate : 0))
        throw Error("the video is cut short, at " + std::to_string(std::lround(100 * m_secondsRead / promised)) +
                    "% of its length");
}

} // namespace weedscope::video::ffmpeg
