#pragma once

#include "ui/session/watch_news.h"

#include <QImage>
#include <QWidget>

class QLabel;

namespace weedscope::ui {

/// The colour of a feed's lines in the plots.
QColor feedColour(int feed);

/// One feed: its newest frame with the boxes, under its name and state.
class FeedView : public QWidget {
    Q_OBJECT

public:
    FeedView(int feed, const SourceAddress& source);

    /// In the screen's pixels.
    [[nodiscard]] QSize pictureRoom() const { return pictureFrame().size() * devicePixelRatio(); }
    [[nodiscard]] const SharedFrame& frame() const { return m_frame; }
    void showFrame(SharedFrame frame, QImage picture, std::vector<std::string> classes);
    void showStatus(const FeedStatus& status);
    void showStopped();

Q_SIGNALS:
    void removalWanted();
    /// To be shown alone, or no longer.
    void enlarged(bool on);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QRect pictureFrame() const;
    void showState(const QString& state, const QString& trouble = {});

    SourceKind m_kind;
    QWidget* m_heading;
    QLabel* m_state;
    SharedFrame m_frame;
    QImage m_picture;
    std::vector<std::string> m_classes;
    /// Written over the picture, so that an old frame is never taken for a live one.
    QString m_trouble;
    /// That a file has ended or failed is still shown after a stop.
    bool m_finished = false;
};

} // namespace weedscope::ui
