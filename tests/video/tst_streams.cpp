#include "tests/video/frames.h"

#include <QStandardPaths>

#include <fmt/core.h>
#include <httplib.h>

#include <csignal>

using namespace weedscope;
using namespace weedscope::test;
using namespace std::chrono_literals;

namespace {

constexpr Rgb green{40, 170, 60};
const std::string greenVideo = "-f lavfi -i color=0x28AA3C:64x48:25 -pix_fmt yuv420p -tune zerolatency -g 5 ";
const SourceOptions impatient{.stalledAfter = 200ms, .lostAfter = 1500ms};

/// Serves JPEGs as network cameras do, to one user, and the files of a folder to anyone.
class WebCamera {
public:
    WebCamera(int port, const std::filesystem::path& folder)
    {
        m_server.set_mount_point("/files", folder);
        m_server.Get("/video", [this](const httplib::Request& request, httplib::Response& response) {
            if (request.get_header_value("Authorization") != m_login) {
                response.status = 401;
                response.set_header("WWW-Authenticate", "Basic realm=\"camera\"");
                return;
            }
            response.set_content_provider("multipart/x-mixed-replace; boundary=frame",
                                          [this](std::size_t /*offset*/, httplib::DataSink& sink) {
                                              std::this_thread::sleep_for(20ms);
                                              return stalled || sink.write(m_part.data(), m_part.size());
                                          });
        });
        if (!m_server.bind_to_port("127.0.0.1", port))
            throw Error("the port is taken");
        m_thread = std::jthread([this] { m_server.listen_after_bind(); });
        eventually([this] { return m_server.is_running(); });
    }
    ~WebCamera() { m_server.stop(); }

    std::atomic<bool> stalled = false;

private:
    static std::string partOf(const std::string& jpeg)
    {
        return fmt::format("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n", jpeg.size(),
                           jpeg);
    }

    const std::string m_login = httplib::make_basic_authentication_header("admin", "s3c/r@t#?").second;
    const std::string m_part = partOf(imaging::encodeJpeg(plainImage({320, 240}, green)));
    httplib::Server m_server;
    std::jthread m_thread;
};

bool givesGreenFrames(FrameSource& source)
{
    const auto start = std::chrono::steady_clock::now();
    Frame frame = nextFrame(source);
    while (frame.arrival < start)
        frame = nextFrame(source);
    return distance(frame.picture->rgb({8, 8}), green) <= 6;
}

bool isLostFor(const FrameSource& source, const std::string& reason)
{
    const bool found = eventually([&] { return source.status().reason.find(reason) != std::string::npos; });
    if (!found)
        qWarning("the reason is: %s", source.status().reason.c_str());
    return found;
}

} // namespace

class TestStreams : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { std::signal(SIGPIPE, SIG_IGN); }

    void namesHoldNoSecret()
    {
        const std::vector<std::pair<std::string, std::string>> cases = {
            {"rtsp://cam:554/Streaming/101", "rtsp://cam:554/Streaming/101"},
            {"http://cam:8080/?action=stream", "http://cam:8080/?action=stream"},
            {"rtsp://admin:SECRET@cam/live?channel=2&subtype=0", "rtsp://cam/live?channel=2&subtype=0"},
            {" RTSP://admin:12/SE@C#R?ET@[::1]:8554/a\n", "rtsp://[::1]:8554/a"},
            {"rtsp://admin:SE/CR=ET@cam", "rtsp://cam"},
            {"https://SECRET@cam/v", "https://cam/v"},
            {"http://cam:88/v.cgi?usr=admin&pwd=SE@C/RET&channel=1", "http://cam:88/v.cgi?usr=***&pwd=***&channel=1"},
            {"http://cam/v?SECRET", "http://cam/v?***"},
            {"http://cam/v?channel=1;pwd=SECRET", "http://cam/v?channel=***"},
            {"rtsp://cam/user=admin&password=SECRET&channel=1", "rtsp://cam/user=***&password=***&channel=1"},
            {"rtsp://cam/user=admin_password=SECRET_channel=1.sdp", "rtsp://cam/user=***"},
        };
        for (const auto& [typed, shown] : cases) {
            QCOMPARE(QString::fromStdString(SourceAddress(typed).name()), QString::fromStdString(shown));
            QCOMPARE(SourceAddress(typed).hasSecret(), typed != shown);
        }
        for (const std::string typed : {"ftp://admin:SECRET@cam/v", "admin:SECRET@cam/v", "rtsp:/admin:SECRET@cam",
                                        "rtsp://admin:SECRET", "cam/v?token=SECRET", "http://cam/v?a=SECRET\r\nX: y"}) {
            const std::string error = errorOf([&] { SourceAddress{typed}; });
            QVERIFY2(error != "no error" && (error + withoutSecrets(typed)).find("SECRET") == std::string::npos,
                     typed.c_str());
        }
        QCOMPARE(withoutSecrets("/videos/me@farm 10:30.mp4"), "/videos/me@farm 10:30.mp4");
    }

    void jpegsOverHttpRecoverFromAStallAndARestart()
    {
        const int port = Listener().port();
        FrameSource source(SourceAddress(fmt::format("http://admin:s3c/r@t#?@127.0.0.1:{}/video", port)), impatient);
        QVERIFY(isLostFor(source, "Connection refused"));
        std::optional<WebCamera> camera(std::in_place, port, m_scratch.path());
        QVERIFY(givesGreenFrames(source));
        QVERIFY(eventually([&] { return source.status().dropped >= 3; }));

        camera->stalled = true;
        QVERIFY(reaches(source, SourceState::Stalled));
        QVERIFY(isLostFor(source, "no video came for 1.5 s"));
        camera->stalled = false;
        QVERIFY(givesGreenFrames(source));

        const std::int64_t before = nextFrame(source).number;
        camera.reset();
        QVERIFY(reaches(source, SourceState::Lost));
        camera.emplace(port, m_scratch.path());
        QVERIFY(givesGreenFrames(source));
        QVERIFY(nextFrame(source).number > before);
        QVERIFY(source.status().reconnections >= 2);
    }

    void h264OverHttpRecoversWhenItsServerIsKilled()
    {
        const std::string address = "http://" + Listener().place() + "/live";
        FrameSource source{SourceAddress(address)};
        for (int run = 0; run < 2; ++run) {
            QVERIFY(reaches(source, SourceState::Lost));
            const Helper server(
                fmt::format("ffmpeg -nostdin -v error -re {} -f mpegts -listen 1 {}", greenVideo, address));
            QVERIFY(givesGreenFrames(source));
        }
        QCOMPARE(source.status().reconnections, 1);
    }

    void rtspRecoversWhenItsServerHangsAndRestarts()
    {
        if (QStandardPaths::findExecutable("mediamtx").isEmpty())
            QSKIP("the RTSP server MediaMTX is not on the PATH");
        const std::string place = Listener().place();
        const std::string address = "rtsp://admin:SEC@RET@" + place + "/cam";
        const std::string settings = m_scratch.write(
            "mediamtx.yml", fmt::format("{{rtspAddress: '{}', rtspTransports: [tcp], rtmp: no, hls: no, webrtc: no, "
                                        "srt: no, paths: {{cam: {{}}}}, authInternalUsers: [{{user: admin, "
                                        "pass: SEC@RET, permissions: [{{action: publish}}, {{action: read}}]}}]}}",
                                        place));
        FrameSource source(SourceAddress(address), impatient);
        for (const char* codec : {"mpeg4", "libx264"}) {
            QVERIFY(isLostFor(source, "Connection refused"));
            const Helper server("mediamtx " + settings);
            QVERIFY(isLostFor(source, "no stream at this address"));
            const Helper camera(fmt::format("ffmpeg -nostdin -v error -re {} -c:v {} -f rtsp -rtsp_transport tcp {}",
                                            greenVideo, codec, address));
            QVERIFY(givesGreenFrames(source));
            QVERIFY(isLostFor(FrameSource(SourceAddress("rtsp://admin:no@" + place + "/cam")), "password was refused"));
            ::kill(server.processId(), SIGSTOP);
            QVERIFY(reaches(source, SourceState::Stalled));
            QVERIFY(reaches(source, SourceState::Lost));
            ::kill(server.processId(), SIGCONT);
            QVERIFY(givesGreenFrames(source));
        }
    }

    void aRecordingOnAServerPlaysAtItsOwnRate()
    {
        const int port = Listener().port();
        const WebCamera camera(port, m_scratch.path());
        for (const std::string name : {"green.mp4", "green.m3u8"}) {
            ffmpeg(greenVideo + "-t 30 -movflags faststart -hls_list_size 0 " + m_scratch.path(name).string());
            FrameSource source(SourceAddress(fmt::format("http://127.0.0.1:{}/files/{}", port, name)));
            QVERIFY(givesGreenFrames(source));
            QVERIFY(eventually([&] { return source.status().arrived > 5; }));
            const Frame frame = nextFrame(source);
            QVERIFY(frame.seconds > 0.039 * frame.number);
        }
    }

    void refusalsSayWhyAndAPlaylistOpensNoFile()
    {
        const int port = Listener().port();
        const WebCamera camera(port, m_scratch.path());
        ffmpeg(greenVideo + "-t 1 " + m_scratch.path("local.ts").string());
        m_scratch.write("local.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\nfile://" +
                                          m_scratch.path("local.ts").string() + "\n#EXT-X-ENDLIST\n");
        m_scratch.write("page.html", "<html><body>Log in</body></html>");
        for (const auto& [path, reason] : {std::pair("video", "password was refused"),
                                           {"absent", "no stream at this address"},
                                           {"files/page.html", "is not video"},
                                           {"files/local.m3u8", "is not video"}}) {
            const FrameSource source(SourceAddress(fmt::format("http://admin:wrong@127.0.0.1:{}/{}", port, path)));
            QVERIFY(isLostFor(source, reason));
            QCOMPARE(source.status().arrived, 0);
        }
    }

    void httpsNeedsATrustedCertificate()
    {
        const std::string key = m_scratch.path("key.pem");
        const std::string certificate = m_scratch.path("certificate.pem");
        Helper("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camera -addext "
               "subjectAltName=IP:127.0.0.1 -keyout " +
               key + " -out " + certificate)
            .output();
        ffmpeg(greenVideo + "-t 5 " + m_scratch.path("secure.mkv").string());
        httplib::SSLServer server(certificate.c_str(), key.c_str());
        server.set_mount_point("/", m_scratch.path());
        const SourceAddress address(
            fmt::format("https://127.0.0.1:{}/secure.mkv", server.bind_to_any_port("127.0.0.1")));
        const std::jthread serving([&server] { server.listen_after_bind(); });
        const auto stopServing = qScopeGuard([&server] { server.stop(); });
        QVERIFY(isLostFor(FrameSource(address), "certificate is not trusted"));
        qputenv("SSL_CERT_FILE", certificate.c_str());
        FrameSource trusting(address);
        QVERIFY(givesGreenFrames(trusting));
    }

    void stoppingEndsTheWaitForASilentServer()
    {
        for (const std::string scheme : {"http://", "https://", "rtsp://"}) {
            const Listener silent;
            std::optional<FrameSource> source(std::in_place, SourceAddress(scheme + silent.place()),
                                              SourceOptions{.lostAfter = 1h});
            int accepted = -1;
            QVERIFY(eventually([&] { return (accepted = silent.accept()) >= 0; }));
            const Descriptor connection(accepted);
            source.reset();
            // Its thread has not merely been left behind: the connection is closed.
            std::array<char, 4096> bytes{};
            QVERIFY(eventually([&] { return ::recv(accepted, bytes.data(), bytes.size(), MSG_DONTWAIT) == 0; }));
        }
    }
};

QTEST_GUILESS_MAIN(TestStreams)
#include "tst_streams.moc"
