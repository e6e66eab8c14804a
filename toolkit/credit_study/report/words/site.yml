# The words round the pages: the sidebar's links, and the page for a wrong address.
pdf: The report as a PDF
source: Source code
not_found: Page not found
go_home: Go to the summary of “{{ study.config.title }}”
