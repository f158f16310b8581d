#include "engine/video/video_writer.h"
#include "tests/video/frames.h"

#include <fmt/core.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <fstream>
#include <random>

using namespace weedscope;
using namespace weedscope::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

Rgb colourOf(std::int64_t frame)
{
    return {20 + 10 * static_cast<int>(frame), 160, 60};
}

std::vector<Frame> allFrames(FrameSource& source)
{
    std::vector<Frame> frames;
    while (std::optional<Frame> frame = source.next({}))
        frames.push_back(*frame);
    return frames;
}

std::vector<Frame> allFrames(const fs::path& file)
{
    FrameSource source(SourceAddress(file), {.whole = true});
    return allFrames(source);
}

std::string outcomeOf(const fs::path& file)
{
    FrameSource source(SourceAddress(file), {.whole = true});
    allFrames(source);
    return nameOf(source.status().state) + (": " + source.status().reason);
}

/// Noise of every strength, so that blocks run from empty to full.
cv::Mat detailedPicture(int width, int height)
{
    cv::Mat picture(height, width, CV_8UC3);
    cv::RNG random(7);
    for (int y = 0; y < height; ++y)
        random.fill(picture.row(y), cv::RNG::NORMAL, cv::Scalar(90, 128, 170), cv::Scalar::all(150.0 * y / height));
    return picture;
}

std::string jpegOf(const cv::Mat& picture, const std::vector<int>& options)
{
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", picture, bytes, options);
    return {bytes.begin(), bytes.end()};
}

std::vector<std::uint8_t> eighthByUs(const std::string& jpeg)
{
    return imaging::decodeJpeg(jpeg, [](Size /*full*/) { return Size{1, 1}; }).image.pixels;
}

std::vector<std::uint8_t> eighthByLibjpeg(const Scratch& scratch, const std::string& jpeg)
{
    cv::Mat picture = cv::imread(scratch.write("peer.jpg", jpeg), cv::IMREAD_REDUCED_COLOR_8);
    cv::cvtColor(picture, picture, cv::COLOR_BGR2RGB);
    return {picture.datastart, picture.dataend};
}

} // namespace

class TestVideoFiles : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// 20 frames of 70 x 50 at 40 a second, each of its own colour, made by FFmpeg's own program.
    fs::path video(const std::string& name, const std::string& options)
    {
        std::string raw;
        for (int frame = 0; frame < 20; ++frame) {
            const Image image = plainImage({70, 50}, colourOf(frame));
            raw.append(image.pixels.begin(), image.pixels.end());
        }
        const fs::path file = m_scratch.path(name);
        ffmpeg("-f rawvideo -pix_fmt rgb24 -s 70x50 -r 40 -i " + m_scratch.write("raw", raw).string() + " " + options +
               " file:" + file.string());
        return file;
    }

private Q_SLOTS:
    void everyFrameOfEveryKindIsRead_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("h264.mp4") << "-pix_fmt yuv420p -crf 5";
        QTest::newRow("bt709.mkv") << "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p10 -crf 5";
        QTest::newRow("sound.ts") << "-f lavfi -i sine=d=0.5 -map 1 -map 0 -pix_fmt yuv420p -crf 5";
        QTest::newRow("rtsp:50%d.avi") << "-c:v mjpeg -q:v 2";
        QTest::newRow("bare.mjpeg") << "-c:v mjpeg -q:v 2";
    }
    void everyFrameOfEveryKindIsRead()
    {
        QFETCH(QString, options);
        FrameSource source(SourceAddress(video(QTest::currentDataTag(), options.toStdString())),
                           {.whole = true, .cameraFramesPerSecond = 40});
        const std::vector<Frame> frames = allFrames(source);
        QCOMPARE(source.status().reason, "");
        QCOMPARE(source.status().state, SourceState::Ended);
        QCOMPARE(source.status().framesPerSecond, 40);
        QCOMPARE(frames.size(), 20U);
        for (int number = 0; number < 20; ++number) {
            const Picture& picture = *frames[number].picture;
            QCOMPARE(frames[number].number, number);
            QVERIFY(std::abs(frames[number].seconds - number / 40.0) < 0.002);
            QCOMPARE(picture.size(), (Size{70, 50}));
            QVERIFY(distance(picture.rgb({70, 50}), colourOf(number)) <= 5);
            QVERIFY(distance(picture.rgb({16, 12}), colourOf(number)) <= 5);
            QCOMPARE(picture.decode({30, 20}).image.size, (Size{35, 25}));
        }
        const Photo saved = loadPhoto(m_scratch.write("saved.jpg", frames[7].picture->jpeg()), Size{70, 50});
        QCOMPARE(saved.facts.size, (Size{70, 50}));
        QVERIFY(distance(saved.image, colourOf(7)) <= 6);
    }

    void aSavedMultipartStreamEndsWell() { QCOMPARE(outcomeOf(video("saved.mjpg", "-f mpjpeg")), "ended: "); }

    void everyNthFrame()
    {
        FrameSource source(SourceAddress(m_scratch.path("h264.mp4")), {.whole = true, .every = 7});
        const std::vector<Frame> frames = allFrames(source);
        QCOMPARE(frames.size(), 3U);
        QCOMPARE(frames[2].number, 14);
        QVERIFY(distance(frames[2].picture->rgb({8, 8}), colourOf(14)) <= 5);
        QCOMPARE(source.status().dropped, 0);
        QCOMPARE(source.status().totalFrames, 20);
    }

    void aPlayedFileKeepsItsPaceAndGivesItsNewestFrame()
    {
        const auto start = std::chrono::steady_clock::now();
        std::atomic<int> calls = 0;
        FrameSource source(SourceAddress(m_scratch.path("h264.mp4")), {.changed = [&calls] { ++calls; }});
        QVERIFY(reaches(source, SourceState::Ended));
        QVERIFY(!source.finished());
        const Frame last = nextFrame(source);
        QCOMPARE(last.number, 19);
        QVERIFY(last.arrival - start >= 475ms);
        QCOMPARE(source.status().dropped, 19);
        QVERIFY(source.finished());
        QVERIFY(calls >= 20);
    }

    void aLoopGoesOnCounting()
    {
        FrameSource source(SourceAddress(m_scratch.path("rtsp:50%d.avi")), {.loop = true});
        QVERIFY(eventually([&] { return source.status().arrived > 24; }));
        const Frame frame = nextFrame(source);
        QVERIFY(std::abs(frame.seconds - frame.number / 40.0) < 0.002);
        QVERIFY(distance(frame.picture->rgb({8, 8}), colourOf(frame.number % 20)) <= 5);
    }

    void aPhonesVideoIsTurnedAsFfmpegTurnsIt()
    {
        for (const std::string codec : {"libx264", "mjpeg"}) {
            const fs::path flat = video("flat.mov", "-vf drawbox=0:0:30:20:blue:fill -c:v " + codec);
            const fs::path turned = m_scratch.path("turned.mov");
            ffmpeg("-i " + flat.string() + " -c copy -metadata:s:v rotate=" + (codec == "mjpeg" ? "90 " : "270 ") +
                   turned.string());
            const std::string theirs = ffmpeg("-i " + turned.string() + " -frames 1 -f rawvideo -pix_fmt rgb24 -");
            const std::shared_ptr<const Picture> picture = allFrames(turned).at(0).picture;
            QCOMPARE(picture->size(), (Size{50, 70}));
            QCOMPARE(imaging::readJpegHeader(picture->jpeg()).size, (Size{50, 70}));
            const std::vector<std::uint8_t> expected(theirs.begin(), theirs.end());
            QVERIFY(cv::norm(picture->rgb({50, 70}).pixels, expected, cv::NORM_L1) < 4.0 * expected.size());
        }
    }

    void framesWithoutHuffmanTablesAreReadAndSavedWithThem()
    {
        const cv::Mat picture = detailedPicture(320, 240);
        const std::string whole = jpegOf(picture, {});
        std::string bare = whole;
        bare.erase(bare.find("\xFF\xC4"), bare.find("\xFF\xDA") - bare.find("\xFF\xC4"));
        const std::vector<Frame> frames = allFrames(m_scratch.write("webcam.mjpg", whole + bare + whole));
        QCOMPARE(frames.size(), 3U);
        QVERIFY(frames[1].picture->decode({40, 30}).image.pixels == eighthByLibjpeg(m_scratch, whole));
        QVERIFY(frames[0].picture->jpeg() == whole);
        QVERIFY(imaging::readJpegHeader(frames[1].picture->jpeg()).hasHuffmanTables);
    }

    void anEighthOfAJpegIsExactlyLibjpegs()
    {
        const cv::Mat picture = detailedPicture(701, 413);
        cv::Mat grey;
        cv::extractChannel(picture, grey, 1);
        std::vector<std::string> jpegs = {jpegOf(grey, {})};
        for (const int quality : {60, 92, 100})
            for (const int restart : {0, 1, 7})
                jpegs.push_back(jpegOf(picture, {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_RST_INTERVAL,
                                                 restart, cv::IMWRITE_JPEG_OPTIMIZE, restart % 7}));
        const std::string source = m_scratch.write("source.jpg", jpegs.back());
        for (const char* sampling : {"422", "444"})
            jpegs.push_back(ffmpeg(fmt::format("-i {} -q:v 2 -pix_fmt yuvj{}p -f mjpeg -", source, sampling)));
        for (const std::string& jpeg : jpegs)
            QVERIFY(eighthByUs(jpeg) == eighthByLibjpeg(m_scratch, jpeg));
    }

    void aDamagedJpegIsRefusedOrReadAsLibjpegReadsIt()
    {
        const std::string whole = jpegOf(detailedPicture(320, 240), {cv::IMWRITE_JPEG_RST_INTERVAL, 100});
        VERIFY_CONTAINS(errorOf([&] { eighthByUs(whole.substr(0, whole.size() - 900)); }), "cut short");
        VERIFY_CONTAINS(errorOf([&] { eighthByUs(whole.substr(0, whole.size() - 900) + "\xFF\xD9"); }), "premature");
        std::mt19937 random(3);
        int read = 0;
        for (int trial = 0; trial < 60; ++trial) {
            std::string damaged = whole;
            damaged[1000 + random() % (whole.size() - 1002)] = static_cast<char>(random());
            if (errorOf([&] { eighthByUs(damaged); }) == "no error") {
                QVERIFY(eighthByUs(damaged) == eighthByLibjpeg(m_scratch, damaged));
                ++read;
            }
        }
        QVERIFY(read > 10);
    }

    void badFilesSayWhy()
    {
        VERIFY_CONTAINS(errorOf([&] { SourceAddress(m_scratch.path("absent.mp4")); }), "absent.mp4: No such file");
        VERIFY_CONTAINS(outcomeOf(m_scratch.write("empty.mp4", "")), "failed: this is not a video");
        VERIFY_CONTAINS(outcomeOf(m_scratch.write("notes.avi", "Not a video at all.\n")),
                        "failed: this is not a video");
        ffmpeg("-f lavfi -i sine=d=0.2 " + m_scratch.path("sound.mkv").string());
        QCOMPARE(outcomeOf(m_scratch.path("sound.mkv")), "failed: there is no video in it");
        for (const std::string name : {"cut.avi", "cut.mkv", "cut.mov"}) {
            const fs::path file = video(name, "-vf setpts=10*PTS -r 4 -c:v mjpeg -movflags faststart");
            fs::resize_file(file, fs::file_size(file) - 2000);
            VERIFY_CONTAINS(outcomeOf(file), "failed: the video is cut short");
            QVERIFY(allFrames(file).size() >= 5);
        }
    }

    void aPlaylistOpensNothing()
    {
        const Listener listener;
        const std::string hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n";
        for (const std::string& text :
             {hls + "http://" + listener.place() + "/a.ts\n#EXT-X-ENDLIST\n", hls + "sound.ts\n#EXT-X-ENDLIST\n",
              std::string("ffconcat version 1.0\nfile h264.mp4\n")})
            VERIFY_CONTAINS(outcomeOf(m_scratch.write("list.m3u8", text)), "failed: this is not a video");
        QCOMPARE(listener.accept(), -1);
    }

    void theFieldVideoIsReadWhole()
    {
        REQUIRE_SHARED_DATA();
        const std::vector<Frame> frames = allFrames(sharedData() / "field-video/owl-fallow.mp4");
        QCOMPARE(frames.size(), 93U);
        QCOMPARE(frames.back().picture->size(), (Size{416, 320}));
    }

    void aFolderGivesNewPicturesOnceTheyAreWhole()
    {
        const std::string jpeg = readFile(m_scratch.picture("watched/old.jpg"), mebibyte);
        FrameSource source(SourceAddress(m_scratch.path("watched")), {.whole = true});
        QVERIFY(reaches(source, SourceState::Running));
        std::ofstream slow(m_scratch.path("watched/slow.jpg"), std::ios::binary);
        slow << jpeg.substr(0, 700) << std::flush;
        m_scratch.write("watched/notes.txt", "no picture");
        m_scratch.write("watched/.hidden.jpg", jpeg);
        m_scratch.write("watched/cut.jpg", jpeg.substr(0, 700));
        m_scratch.picture("watched/a.png");
        fs::rename(m_scratch.picture("elsewhere.jpg"), m_scratch.path("watched/b.jpg"));
        QCOMPARE(nextFrame(source).file.filename(), "a.png");
        QCOMPARE(nextFrame(source).file.filename(), "b.jpg");
        slow << jpeg.substr(700);
        slow.close();
        QVERIFY(nextFrame(source).picture->jpeg() == jpeg);
        QVERIFY(eventually([&] { return source.status().damaged > 0; }));
        QCOMPARE(source.status().lastDamage, "cut.jpg: the JPEG is cut short");
        m_scratch.write("watched/pieces.jpg", jpeg.substr(0, 700));
        std::ofstream(m_scratch.path("watched/pieces.jpg"), std::ios::app) << jpeg.substr(700);
        QVERIFY(nextFrame(source).picture->jpeg() == jpeg);
        std::ofstream(m_scratch.path("watched/pieces.jpg"), std::ios::app).close();
        m_scratch.write("watched/last.jpg", jpeg);
        QCOMPARE(nextFrame(source).file.filename(), "last.jpg");

        fs::remove_all(m_scratch.path("watched"));
        QVERIFY(reaches(source, SourceState::Lost));
        fs::create_directory(m_scratch.path("watched"));
        QVERIFY(reaches(source, SourceState::Running));
        m_scratch.picture("watched/c.jpg");
        QCOMPARE(nextFrame(source).file.filename(), "c.jpg");
    }

    void aFolderBuildsNoBacklog()
    {
        fs::create_directory(m_scratch.path("busy"));
        FrameSource source(SourceAddress(m_scratch.path("busy")), {.lostAfter = 50ms});
        QVERIFY(reaches(source, SourceState::Running));
        for (int number = 0; number < 6; ++number)
            m_scratch.picture("busy/" + std::to_string(number) + ".jpg");
        QVERIFY(eventually([&] { return source.status().dropped >= 4; }));
        if (nextFrame(source).file.filename() != "5.jpg")
            QCOMPARE(nextFrame(source).file.filename(), "5.jpg");
    }

    void aWrittenVideoPlaysWithItsTimesEvenIfNeverFinished()
    {
        for (const std::string name : {"written.mp4", "written.MKV"}) {
            const fs::path file = m_scratch.path(name);
            const fs::path crashed = m_scratch.path("crashed-" + name);
            VideoWriter writer(file);
            for (int frame = 0; frame < 20; ++frame)
                writer.write(plainImage(frame < 10 ? Size{71, 49} : Size{32, 32}, colourOf(frame)),
                             100 + frame * frame / 100.0);
            fs::copy_file(file, crashed);
            writer.finish();

            QCOMPARE(ffmpeg("-i " + file.string() + " -fps_mode passthrough -f rawvideo -pix_fmt gray -").size(),
                     20U * 72 * 50);
            const std::vector<Frame> frames = allFrames(file);
            for (int frame = 0; frame < 20; ++frame) {
                QVERIFY(std::abs(frames.at(frame).seconds - frame * frame / 100.0) < 0.002);
                QVERIFY(distance(frames[frame].picture->rgb({8, 8}), colourOf(frame)) <= 6);
            }
            QVERIFY(allFrames(crashed).size() >= 15);
        }
    }

    void aVideoThatCannotBeWrittenSaysSo()
    {
        VERIFY_CONTAINS(errorOf([&] { VideoWriter(m_scratch.path("a.gif")); }), "must end in .mp4 or .mkv");
        VERIFY_CONTAINS(errorOf([&] { VideoWriter(m_scratch.path() / "no/a.mp4"); }), "a.mp4: cannot be written");
        VideoWriter(m_scratch.path("unused.mp4")).finish();
        QVERIFY(!fs::exists(m_scratch.path("unused.mp4")));
        for (const std::string name : {"full.mp4", "full.mkv"}) {
            fs::create_symlink("/dev/full", m_scratch.path(name));
            VideoWriter writer(m_scratch.path(name));
            VERIFY_CONTAINS(errorOf([&] { writer.write(plainImage({32, 32}, {}), 0); }), "No space left");
        }
    }
};

QTEST_GUILESS_MAIN(TestVideoFiles)
#include "tst_video_files.moc"
