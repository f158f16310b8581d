#include "engine/video/video_writer.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/video/codecs.h"

namespace weedscope {

struct VideoWriter::Writing {
    std::filesystem::path file;
    std::unique_ptr<video::Encoder> encoder = {};
    bool hasFrames = false;

    /// After a failure nothing more is written, so that what is on disk stays playable.
    void attempt(const std::function<void()>& work)
    {
        try {
            work();
        } catch (const Error& error) {
            encoder.reset();
            throw FileError(file, std::string("cannot be written: ") + error.what());
        }
    }
};

VideoWriter::VideoWriter(const std::filesystem::path& file) : m_writing(std::make_unique<Writing>(Writing{file}))
{
    const std::string extension = caseFolded(file.extension().string());
    if (extension != ".mp4" && extension != ".mkv")
        throw FileError(file, "a video's name must end in .mp4 or .mkv");
    m_writing->attempt(
        [&] { m_writing->encoder = video::codecs().openEncoder(file, extension == ".mp4" ? "mp4" : "matroska"); });
}

VideoWriter::~VideoWriter()
{
    try {
        finish();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): those who want to know call finish().
    }
}

void VideoWriter::write(const Image& image, double seconds)
{
    if (!m_writing->encoder)
        throw FileError(m_writing->file, "cannot be written: it has been closed");
    m_writing->attempt([&] { m_writing->encoder->write(image, seconds); });
    m_writing->hasFrames = true;
}

void VideoWriter::finish()
{
    const std::unique_ptr<video::Encoder> encoder = std::move(m_writing->encoder);
    if (!encoder)
        return;
    if (m_writing->hasFrames) {
        m_writing->attempt([&] { encoder->finish(); });
        syncFile(m_writing->file);
    } else {
        std::error_code ignored;
        std::filesystem::remove(m_writing->file, ignored);
    }
}

} // namespace weedscope
