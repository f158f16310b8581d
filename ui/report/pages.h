#pragma once

#include "ui/plots/drawing.h"

namespace weedscope::ui {

/// Sets text and figures one under another on A4 pages, each with a footer.
class Pages {
    Q_DECLARE_TR_FUNCTIONS(Pages)

public:
    static constexpr double left = 60;
    static constexpr double width = 674;

    Pages(QPainter& painter, std::function<void()> newPage, QString footer);

    [[nodiscard]] QPainter& painter() const { return m_painter; }
    [[nodiscard]] double room() const { return bottom - m_top; }

    /// The next strip of this height, on a new page if it does not fit on this one.
    QRectF take(double height);
    /// Starts a new page unless this much fits on this one.
    void need(double height);
    void skip(double height) { m_top += height; }
    /// Starts a new page unless this much of what follows fits under it.
    void heading(const QString& text, double followedBy);
    void paragraph(const QString& text, const QColor& colour = Ink().text, double scale = 1, bool bold = false);
    /// Large figures side by side, each over its caption.
    void figures(const std::vector<std::pair<QString, QString>>& figures);

private:
    static constexpr double top = 56;
    static constexpr double bottom = 1052;

    void drawFooter();

    QPainter& m_painter;
    std::function<void()> m_newPage;
    QString m_footer;
    double m_top = top;
    int m_page = 1;
};

} // namespace weedscope::ui
