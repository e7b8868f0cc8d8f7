paths:
  .github/workflows/night.yml:
    ignore:
      # GitHub's job context has these two, and actionlint 1.7.12 does not know them yet.
      - 'property "workflow_(repository|sha)" is not defined'
