#include "engine/core/module.h"
#include "engine/video/codecs.h"
#include "engine/video/pictures.h"

namespace weedscope::video {
namespace {

class VideoReader : public FrameReader {
public:
    explicit VideoReader(VideoRequest request) : m_decoder(codecs().openDecoder(std::move(request))) {}

    [[nodiscard]] VideoFacts facts() const override { return m_decoder->facts(); }

    std::optional<Shot> read() override
    {
        std::optional<VideoFrame> frame = m_decoder->read();
        if (!frame)
            return std::nullopt;
        Shot shot{{}, frame->damage, frame->arrival, frame->seconds};
        try {
            if (frame->toRgb)
                shot.picture = rawPicture(frame->size, std::move(frame->toRgb), frame->orientation);
            else if (shot.damage.empty())
                shot.picture = jpegPicture(std::move(frame->jpeg), frame->orientation);
        } catch (const Error& error) {
            shot.damage = error.what();
        }
        return shot;
    }

private:
    std::unique_ptr<Decoder> m_decoder;
};

} // namespace

const Codecs& codecs()
{
    static const auto* const loaded = loadModule<Codecs>("weedscope_ffmpeg", "weedscopeCodecs", "the video formats");
    return *loaded;
}

std::unique_ptr<FrameReader> openVideo(const SourceAddress& address, const SourceOptions& options, Waiting waiting,
                                       bool again)
{
    // Loading can be slow on a cold disk, which is no silence of the stream's.
    codecs();
    waiting.heard();
    return std::make_unique<VideoReader>(
        VideoRequest{address.withSecrets(), address.kind(), options.cameraFramesPerSecond, again, std::move(waiting)});
}

} // namespace weedscope::video
