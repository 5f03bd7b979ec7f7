#ifndef REPORT_HTML_STYLE_H
#define REPORT_HTML_STYLE_H

/* The lines of the HTML format's style sheet. Ends with NULL. */
extern const char *const html_style[];

#endif
