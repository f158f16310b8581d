#pragma once

#include "engine/video/ffmpeg/ffmpeg.h"

namespace weedscope::video::ffmpeg {

/// The packets of the first video in a file or a stream.
class Input {
public:
    explicit Input(VideoRequest request);

    [[nodiscard]] VideoFacts facts() const;
    /// False at the end.
    bool read(AVPacket& packet);
    /// Only once a packet has been read.
    [[nodiscard]] const AVStream& stream() const { return *m_stream; }
    [[nodiscard]] bool isFile() const { return m_request.kind == SourceKind::File; }
    /// After the end: throws if a file held less than it says.
    void checkWhole() const;

private:
    struct Close {
        void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
    };

    void open();
    void findVideo();
    [[nodiscard]] bool isFormat(std::string_view name) const { return m_format->iformat->name == name; }

    VideoRequest m_request;
    std::unique_ptr<AVFormatContext, Close> m_format;
    AVStream* m_stream = nullptr;
    double m_secondsRead = 0;
};

} // namespace weedscope::video::ffmpeg
